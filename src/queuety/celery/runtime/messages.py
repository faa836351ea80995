"""One call of a task, and the payload and options of the job that makes it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from queuety import OptionError
from queuety.celery import signals
from queuety.celery.runtime import current, routing, values
from queuety.celery.runtime.ids import ID_TAG
from queuety.celery.runtime.vocabulary import checked_options
from queuety.support import checks

if TYPE_CHECKING:
    from queuety.celery.app.base import Celery
    from queuety.celery.app.settings import Settings

_PERIODS = {"s": 1, "m": 60, "h": 3600}
_FROM_TASK = ("queue", "routing_key", "priority", "expires")
_FOR_WORKER = ("headers", "ignore_result", "soft_time_limit", "time_limit")


@dataclass
class Call:
    name: str
    args: list[Any]
    kwargs: dict[str, Any]
    options: dict[str, Any] = field(default_factory=dict)  # Celery's, or ours once it is prepared
    request: dict[str, Any] = field(default_factory=dict)  # what else the worker needs to know

    def __json__(self) -> dict[str, Any]:
        return vars(self)

    def payload(self) -> dict[str, Any]:
        return {
            "args": values.encode(f"the arguments of {self.name}", self.args),
            "kwargs": values.encode(f"the arguments of {self.name}", self.kwargs),
            "request": values.encode(f"the headers of {self.name}", self.request),
        }


def call_of(name: str, args: Any, kwargs: Any, options: Mapping[str, Any]) -> Call:
    if not isinstance(args or (), list | tuple):
        raise TypeError(f"the args of {name} must be a list or a tuple, not {args!r}")
    if not isinstance(kwargs or {}, Mapping):
        raise TypeError(f"the kwargs of {name} must be a dict, not {kwargs!r}")
    return Call(name, list(args or ()), dict(kwargs or {}), checked_options(name, options))


def check_arguments(task: Any, call: Call) -> None:
    if task.typing:
        try:
            task._parameters().bind(*call.args, **call.kwargs)
        except TypeError as error:
            raise TypeError(f"{call.name}(): {error}") from None


def prepare(app: Celery, call: Call, task_id: str | None) -> Call:
    """With the options of a job. The call's own win, then the task's, and then its route's."""
    task, conf = app.tasks.get(call.name), app.conf
    own = {name: value for name in _FROM_TASK if (value := getattr(task, name, None)) is not None}
    given = own | call.options
    given = routing.route(conf, call.name, call.args, call.kwargs, given, task) | given
    request = call.request | {name: given[name] for name in _FOR_WORKER if name in given}
    options = {"queue": routing.queue_of(conf, given), **_timing(given)}
    if (priority := given.get("priority", conf.task_default_priority)) is not None:
        options["priority"], request["priority"] = routing.priority_of(conf, priority), priority
    if "time_limit" in given:
        options["timeout"] = given["time_limit"]
    if conf.result_expires:
        options["keep_for"] = conf.result_expires
    if task_id:
        options["tags"], request["id"] = {ID_TAG: task_id}, task_id
    if parent := current.sent_request():
        request |= {"parent_id": parent.id, "root_id": parent.root_id}
    return Call(call.name, call.args, call.kwargs, options, request)


def announce(conf: Settings, signal: signals.Signal, call: Call, task_id: str) -> None:
    """Receivers of `before_task_publish` may add headers."""
    if not signal.receivers:
        return
    standard = {"id": task_id, "task": call.name, "retries": 0}
    headers = {**call.request.get("headers", {}), **standard}
    signal.send(
        call.name,
        body=(call.args, call.kwargs, {}),
        headers=headers,
        exchange="",
        routing_key=routing.their_name(conf, call.options["queue"]),
        properties={},
    )
    if own := {name: value for name, value in headers.items() if name not in standard}:
        call.request["headers"] = own


def seconds_until(options: Mapping[str, Any]) -> float:
    """As its `countdown` or `eta` says. A time in the past means now."""
    if (countdown := options.get("countdown")) is not None:
        return _seconds("countdown", countdown)
    eta = options.get("eta")
    return 0 if eta is None else max((_moment("eta", eta) - datetime.now(UTC)).total_seconds(), 0)


def times_of(options: Mapping[str, Any]) -> dict[str, str]:
    """The request's `eta` and `expires`, for a job that is dispatched now with these options."""
    times, moment = {}, datetime.now(UTC)
    for name, option in (("eta", "delay"), ("expires", "expires_after")):
        if when := options.get(option):
            moment = when if isinstance(when, datetime) else moment + timedelta(seconds=when)
            times[name] = moment.isoformat()
    return times


def rate_limit_of(owner: str, rate: object) -> tuple[int, float] | None:
    """From a number a second, or text such as `100/m`."""
    try:
        number, _, unit = str(rate or 0).partition("/")
        count, period = float(number), _PERIODS[unit.strip() or "s"]
        if count.is_integer() and count >= 0:
            return (int(count), period) if count else None
        return 1, checks.duration("its window", period / count, positive=True)
    except (ValueError, KeyError):
        raise checks.refusal(f"{owner}.rate_limit", "a rate such as '100/m'", rate) from None


def _timing(given: Mapping[str, Any]) -> dict[str, Any]:
    timing: dict[str, Any] = {}
    if given.get("countdown") is None and "eta" in given:
        timing["delay"] = _moment("eta", given["eta"])
    elif countdown := seconds_until(given):
        timing["delay"] = countdown
    expires = given.get("expires")
    if isinstance(expires, datetime | str):
        timing["expires_after"] = _moment("expires", expires)
    elif expires is not None:
        # Ours counts from when the job is due, and Celery's from the dispatch.
        left = _seconds("expires", expires) - seconds_until(given)
        timing["expires_after"] = left if left > 0 else datetime.now(UTC)
    return timing


def _seconds(what: str, value: Any) -> float:
    seconds = value.total_seconds() if isinstance(value, timedelta) else value
    is_past = isinstance(seconds, int | float) and seconds < 0
    return 0 if is_past else checks.duration(what, seconds)


def _moment(what: str, value: Any) -> datetime:
    """As in Celery, a time with no zone is in UTC."""
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(value)
    except (TypeError, ValueError):
        raise OptionError(f"{what} must be a datetime, not {value!r}") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
