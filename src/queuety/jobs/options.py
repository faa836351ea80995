"""The options of a job: their names, their types and their checks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from enum import IntEnum
from functools import partial
from typing import Any, Protocol, TypeAlias, TypedDict

from queuety import checks
from queuety.errors import OptionError
from queuety.jobs.backoff import Backoff, BackoffForm, Duration


class Priority(IntEnum):
    LOW = 0
    NORMAL = 1
    HIGH = 2
    URGENT = 3


class HasId(Protocol):
    @property
    def id(self) -> int: ...


JobRef: TypeAlias = int | HasId
RateLimitForm: TypeAlias = tuple[int, Duration] | tuple[int, Duration, str | None]
CheckedOptions: TypeAlias = dict[str, Any]


class CommonOptions(TypedDict, total=False):
    """What a handler may declare, and a dispatch may override. None means "not said"."""

    queue: str | None
    priority: Priority | int | str | None
    max_attempts: int | None
    timeout: Duration | None
    backoff: BackoffForm | None
    rate_limit: RateLimitForm | None
    concurrency_group: str | None
    concurrency_limit: int | None
    cost_units: int | None
    unique: bool | str | int | None
    unique_for: Duration | None


class DispatchOptions(CommonOptions, total=False):
    delay: Duration | datetime | None
    after: JobRef | Iterable[JobRef] | None


def check_options(options: Mapping[str, object], *, declared_by: str = "") -> CheckedOptions:
    """Options in their stored form. `declared_by` names the class or handler, if one gave them."""
    known = _COMMON_CHECKS if declared_by else _DISPATCH_CHECKS
    checked = {}
    for name, value in options.items():
        if name not in known:
            place = f"{declared_by}: " if declared_by else ""
            raise OptionError(place + checks.unknown("option", name, known))
        if value is not None:
            checked[name] = known[name](f"{declared_by}.{name}" if declared_by else name, value)
    return checked


def id_of_job(job: object) -> int:
    # Their ids are numbered apart, so this would name some unrelated job.
    if type(job).__module__.startswith(("queuety.batches.", "queuety.workflows.")):
        raise OptionError(f"a {type(job).__name__} is not a job")
    return checks.job_id(job)


def _priority(what: str, value: object) -> int:
    if isinstance(value, str) and value.upper() in Priority.__members__:
        return Priority[value.upper()].value
    if isinstance(value, int) and not isinstance(value, bool) and 0 <= value <= 3:
        return int(value)
    raise checks.refusal(what, "a Priority: low, normal, high, urgent, or 0 to 3", value)


def _delay(what: str, value: object) -> float | datetime:
    if not isinstance(value, datetime):
        return checks.duration(what, value)
    if value.utcoffset() is None:
        raise OptionError(f"{what} must be a datetime with a time zone, not the naive {value}")
    seconds_ahead = (value - datetime.now(UTC)).total_seconds()
    if abs(seconds_ahead) > checks.MAX_DURATION:
        raise OptionError(f"{what} must be within 100 years of now, not {value}")
    return value


def _rate_limit(what: str, value: object) -> tuple[int, float, str | None]:
    if not isinstance(value, tuple | list) or len(value) not in (2, 3):
        raise checks.refusal(what, "(max, window) or (max, window, key)", value)
    most, window, key = (*value, None)[:3]
    if isinstance(key, str):  # it is stored as JSON, which a file name's stray bytes would break
        key = str.encode(key, errors="backslashreplace").decode()
    return (
        checks.count(f"the max of {what}", most),
        checks.duration(f"the window of {what}", window, positive=True),
        None if key is None else checks.key(f"the key of {what}", key),
    )


def _unique(what: str, value: object) -> bool | str:
    return value if isinstance(value, bool) else checks.key(what, value)


def _after(what: str, value: object) -> tuple[int, ...]:
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    parents = value if several and isinstance(value, Iterable) else [value]
    try:
        return tuple(sorted({id_of_job(parent) for parent in parents}))
    except OptionError as error:
        raise OptionError(f"{what}: {error}") from None


_COMMON_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "queue": checks.queue_name,
    "priority": _priority,
    "max_attempts": checks.count,
    "timeout": checks.duration,
    "backoff": Backoff.parse,
    "rate_limit": _rate_limit,
    "concurrency_group": checks.name,
    "concurrency_limit": checks.count,
    "cost_units": checks.count,
    "unique": _unique,
    "unique_for": partial(checks.duration, positive=True),
}
_DISPATCH_CHECKS = {**_COMMON_CHECKS, "delay": _delay, "after": _after}

COMMON_OPTIONS = tuple(_COMMON_CHECKS)
