"""Which of Celery's settings and options are followed, which are unused, and which are refused."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

from queuety.celery.runtime import unused
from queuety.errors import ConfigurationError, OptionError
from queuety.support import checks

DEFAULTS: dict[str, Any] = {
    "task_always_eager": False,
    "task_eager_propagates": False,
    "task_annotations": None,
    "task_routes": None,
    "task_queues": None,
    "task_default_queue": "celery",
    "task_default_priority": None,
    "task_default_rate_limit": None,
    "task_queue_max_priority": None,
    "task_ignore_result": False,
    "task_track_started": False,
    "task_time_limit": None,
    "task_soft_time_limit": None,
    "task_serializer": "json",
    "result_serializer": "json",
    "result_expires": None,
    "worker_concurrency": None,
    "worker_disable_rate_limits": False,
    "worker_max_tasks_per_child": None,
    "worker_max_memory_per_child": None,
    "beat_schedule": None,
    "imports": (),
    "include": (),
    "timezone": None,
    "enable_utc": True,
    "broker_url": None,
    "result_backend": None,
}
# Unused, but projects read them, or change them in place.
UNUSED_DEFAULTS: dict[str, Any] = {
    "accept_content": ("json",),
    "broker_transport_options": {},
    "result_backend_transport_options": {},
    "task_acks_late": False,
    "worker_prefetch_multiplier": 4,
}
# The settings that give a task's attribute its default.
TASK_DEFAULTS = {
    "priority": "task_default_priority",
    "rate_limit": "task_default_rate_limit",
    "ignore_result": "task_ignore_result",
    "track_started": "task_track_started",
    "time_limit": "task_time_limit",
    "soft_time_limit": "task_soft_time_limit",
}
SEND_OPTIONS = frozenset(
    {
        *("queue", "routing_key", "priority", "countdown", "eta", "expires", "headers", "task_id"),
        *("link", "link_error", "time_limit", "soft_time_limit", "ignore_result", "serializer"),
    }
)

_UNUSED_OPTIONS = frozenset(
    {
        *("acks_late", "acks_on_failure_or_timeout", "reject_on_worker_lost", "compression"),
        *("exchange", "exchange_type", "delivery_mode", "mandatory", "immediate", "retry"),
        *("retry_policy", "connection", "producer", "publisher", "add_to_parent", "shadow"),
        *("argsrepr", "kwargsrepr", "send_events", "trail", "store_errors_even_if_ignored"),
        *("resultrepr_maxsize", "throws"),
    }
)
_UNUSED_APP_ARGUMENTS = ("amqp", "autofinalize", "control", "events", "fixups", "log")
_UNUSED_SETTINGS = (
    *("broker_", "result_", "redis_", "cache_", "database_", "event_", "control_", "worker_"),
    *("beat_", "accept_content", "task_acks_", "task_compression", "task_create_missing_"),
    *("task_default_", "task_protocol", "task_publish_", "task_reject_on_", "task_remote_"),
    *("task_send_sent_event", "task_store_errors_", "task_queue_ha_policy"),
)
_FORMER_NAMES = {
    "eager_propagates_exceptions": "task_eager_propagates",
    "task_result_expires": "result_expires",
    "message_compression": "task_compression",
    "disable_rate_limits": "worker_disable_rate_limits",
    "send_events": "worker_send_task_events",
}
_JSON_ONLY = "arguments and results are stored as JSON: pass ids or plain values, and remove it"
_AT_CLASS = "subclass Task and use its hooks"
# For each, the values that change nothing here, and what to do about any other.
_REFUSED: dict[str, tuple[tuple[object, ...], str]] = {
    "serializer": (("json", None), _JSON_ONLY),
    "pydantic": ((False,), "write it as a @job, which keeps annotated types"),
    "Request": ((), _AT_CLASS),
    "Strategy": ((), _AT_CLASS),
    "store_eager_result": ((False, None), "use the result that the call returns"),
    "task_serializer": (("json",), _JSON_ONLY),
    "result_serializer": (("json",), _JSON_ONLY),
    "task_store_eager_result": ((False,), "use the result that the call returns"),
    "task_inherit_parent_priority": ((False,), "give each call its priority"),
    "task_allow_error_cb_on_chord_header": ((False,), "link the errback to each task"),
    "beat_scheduler": (
        ("celery.beat:PersistentScheduler", "celery.beat.PersistentScheduler"),
        "workers fire beat_schedule themselves, and app.add_schedule() stores others",
    ),
    "worker_direct": ((False,), "give that worker a queue of its own"),
    "security_key": ((None,), "use Secret fields, and the database's own access control"),
}


def setting_named(key: str) -> str:
    """Today's name for one such as `CELERY_ALWAYS_EAGER`. Any other key is given back."""
    name = key.lower()
    if name.startswith("celerybeat_"):
        return name.removeprefix("celery")
    if name.startswith("celeryd_"):
        name = name.removeprefix("celeryd_")
        return name if name.startswith("task_") and name in DEFAULTS else f"worker_{name}"
    if key.startswith("CELERY_"):
        name = name.removeprefix("celery_")
        name = _FORMER_NAMES.get(name, name)
        return f"task_{name}" if _is_known(f"task_{name}") and not _is_known(name) else name
    return name if key.startswith("BROKER_") else key


@cache
def spellings(name: str) -> list[str]:
    """The keys that a configuration object may give a setting under."""
    whole, rest = name.upper(), name.upper().partition("_")[2]
    former = [f"CELERY_{old.upper()}" for old, new in _FORMER_NAMES.items() if new == name]
    keys = [f"CELERY_{whole}", f"CELERY_{rest}", f"CELERYD_{whole}", f"CELERYD_{rest}"]
    keys += [f"CELERY{whole}", whole, *former]
    return [name, *(key for key in keys if setting_named(key) == name)]


def check_setting(key: str, value: object) -> None:
    """A key that does not look like Celery's is the project's own, and is only kept."""
    name = setting_named(key)
    if advice := _advice(name, value):
        raise ConfigurationError(f"the Celery setting {key} = {value!r} cannot be kept: {advice}")
    if name in ("broker_url", "result_backend") or not (name in DEFAULTS or name in _REFUSED):
        if name.startswith(_UNUSED_SETTINGS) or name != key:
            unused.note(name)
        elif name.startswith("task_"):
            raise ConfigurationError(checks.unknown("Celery setting", key, DEFAULTS))


def check_app_arguments(arguments: Mapping[str, object]) -> None:
    """Of those that `Celery` takes, the ones that are not settings."""
    for name in arguments.keys() & {"loader", "tasks"}:
        raise OptionError(f"Celery({name}=...) cannot be kept: use config_from_object and app.task")
    for name in arguments.keys() & _UNUSED_APP_ARGUMENTS:
        unused.note(name)


def check_attributes(owner: str, attributes: Mapping[str, object]) -> None:
    """As in Celery, one that means nothing here is just an attribute of the task."""
    for name, value in attributes.items():
        if advice := _advice(name, value):
            raise OptionError(f"{owner}: {name}={value!r} cannot be kept: {advice}")
        if name in _UNUSED_OPTIONS and not callable(value):
            unused.note(name)


def checked_options(owner: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a call's options that have an effect."""
    for name in options.keys() - SEND_OPTIONS - _UNUSED_OPTIONS:
        raise OptionError(f"{owner}: {checks.unknown('option', name, SEND_OPTIONS)}")
    given = {name: value for name, value in options.items() if value is not None}
    check_attributes(owner, given)
    return {name: value for name, value in given.items() if name in SEND_OPTIONS}


def _is_known(name: str) -> bool:
    return name in DEFAULTS or name in _REFUSED or name.startswith(_UNUSED_SETTINGS)


def _advice(name: str, value: object) -> str | None:
    harmless, advice = _REFUSED.get(name, ((), None))
    return None if value in harmless else advice
