"""The options of a job: their names, their types and their checks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from enum import IntEnum
from functools import partial
from typing import Any, Generic, Literal, Never, TypeAlias, TypedDict, TypeVar, get_args

from queuety.config.backoff import Backoff, BackoffForm, Duration
from queuety.errors import OptionError
from queuety.jobs import chunks
from queuety.jobs.ids import JobRef, id_of_job
from queuety.jobs.tags import GivenTags, check_fields, check_tags
from queuety.support import checks


class Priority(IntEnum):
    """Within a queue, a due job of a higher priority starts first."""

    LOW = 0
    NORMAL = 1
    HIGH = 2
    URGENT = 3


MOST_LIMITS = 20  # of each kind; a claim locks a row for every one
LEAST_KEEP_FOR = 60.0  # so that whoever waits for a result can read it

RateLimitForm: TypeAlias = tuple[int, Duration] | tuple[int, Duration, str | None]
OnBurial: TypeAlias = Literal["hold", "continue"]
CheckedOptions: TypeAlias = dict[str, Any]
F = TypeVar("F")


class Options(TypedDict, Generic[F], total=False):
    """What a job may declare, and a dispatch may override. None means "not said".

    `F` is what may stand in for a value. Each option also has a line in `_COMMON_CHECKS`.
    """

    queue: str | F | None
    priority: Priority | int | str | F | None
    max_attempts: int | F | None
    timeout: Duration | F | None
    backoff: BackoffForm | F | None
    rate_limit: RateLimitForm | Sequence[RateLimitForm] | F | None
    concurrency_group: str | F | None
    concurrency_limit: int | F | None
    concurrency_limits: Mapping[str, int] | F | None
    cost_units: int | F | None
    chunk_size: int | F | None
    chunk_wait: Duration | F | None
    chunk_key: str | int | F | None
    fair_key: str | int | F | None
    fair_weight: float | F | None
    expires_after: Duration | datetime | F | None
    unique: bool | str | int | F | None
    unique_for: Duration | F | None
    debounce_for: Duration | F | None
    debounce_key: str | int | F | None
    debounce_max: Duration | F | None
    sequence_key: str | int | F | None
    sequence_on_burial: OnBurial | F | None
    tags: GivenTags | F | None
    tag_fields: Sequence[str] | F | None
    keep_for: Duration | F | None


class CommonOptions(Options[Never], total=False):
    """The options of a handler or a schedule, which are plain values."""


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


def overridden(options: CheckedOptions, by: CheckedOptions) -> CheckedOptions:
    """Each option replaces the earlier one, except that tags add up."""
    merged = {**options, **by}
    if "tags" in by and "tags" in options:
        merged["tags"] = options["tags"] | by["tags"]
    return merged


def check_option(name: str, what: str, value: object) -> Any:
    """One option of a dispatch, which the caller knows as `what`."""
    return _DISPATCH_CHECKS[name](what, value)


def _priority(what: str, value: object) -> int:
    if isinstance(value, str) and value.upper() in Priority.__members__:
        return Priority[value.upper()].value
    if isinstance(value, int) and not isinstance(value, bool) and 0 <= value <= 3:
        return int(value)
    raise checks.refusal(what, "a Priority: low, normal, high, urgent, or 0 to 3", value)


def _delay(what: str, value: object) -> float | datetime:
    if not isinstance(value, datetime):
        return checks.duration(what, value)
    seconds_ahead = (_aware(what, value) - datetime.now(UTC)).total_seconds()
    if abs(seconds_ahead) > checks.MAX_DURATION:
        raise OptionError(f"{what} must be within 100 years of now, not {value}")
    return value


def _expiry(what: str, value: object) -> float | datetime:
    if isinstance(value, datetime):
        return _aware(what, value)
    return checks.duration(what, value, positive=True)


def _aware(what: str, value: datetime) -> datetime:
    if value.utcoffset() is None:
        raise OptionError(f"{what} must be a datetime with a time zone, not the naive {value}")
    return value


def _rate_limits(what: str, value: object) -> object:
    """One rate limit as a tuple, or several as a list."""
    if not (isinstance(value, tuple | list) and all(isinstance(v, tuple | list) for v in value)):
        return _rate_limit(what, value)
    limits = [_rate_limit(what, limit) for limit in _not_too_many(what, value)]
    return limits[0] if len(limits) == 1 else limits


def _concurrency_limits(what: str, value: object) -> tuple[tuple[str, int], ...]:
    if not isinstance(value, Mapping):
        raise checks.refusal(what, "a dict of each group's name and its limit", value)
    return tuple(
        (checks.name(f"a group of {what}", group), checks.count(f"{what}[{group!r}]", limit))
        for group, limit in _not_too_many(what, [*value.items()])
    )


def _not_too_many(what: str, limits: Sequence[Any]) -> Sequence[Any]:
    if len(limits) > MOST_LIMITS:
        raise OptionError(f"{what} can name at most {MOST_LIMITS} limits, not {len(limits)}")
    return limits


def _rate_limit(what: str, value: object) -> tuple[int, float, str | None]:
    if not isinstance(value, tuple | list) or len(value) not in (2, 3):
        raise checks.refusal(what, "(max, window) or (max, window, key), or a list of them", value)
    most, window, key = (*value, None)[:3]
    return (
        checks.count(f"the max of {what}", most),
        checks.duration(f"the window of {what}", window, positive=True),
        None if key is None else _stored_key(f"the key of {what}", key),
    )


def _stored_key(what: str, value: object) -> str:
    """It is stored as JSON, which a file name's stray bytes would break."""
    return checks.key(what, value).encode(errors="backslashreplace").decode()


def _weight(what: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 1e-6 <= value <= 1e6:
        raise checks.refusal(what, "a number from 0.000001 to 1000000", value)
    return float(value)


def _unique(what: str, value: object) -> bool | str:
    return value if isinstance(value, bool) else checks.key(what, value)


def _keep_for(what: str, value: object) -> float:
    return max(checks.duration(what, value), LEAST_KEEP_FOR)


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
    "rate_limit": _rate_limits,
    "concurrency_group": checks.name,
    "concurrency_limit": checks.count,
    "concurrency_limits": _concurrency_limits,
    "cost_units": checks.count,
    "chunk_size": chunks.check_size,
    "chunk_wait": checks.duration,
    "chunk_key": _stored_key,
    "fair_key": _stored_key,
    "fair_weight": _weight,
    "expires_after": _expiry,
    "unique": _unique,
    "unique_for": partial(checks.duration, positive=True),
    "debounce_for": checks.duration,
    "debounce_key": checks.key,
    "debounce_max": partial(checks.duration, positive=True),
    "sequence_key": _stored_key,
    "sequence_on_burial": partial(checks.choice, allowed=get_args(OnBurial)),
    "tags": check_tags,
    "tag_fields": check_fields,
    "keep_for": _keep_for,
}
_DISPATCH_CHECKS = {**_COMMON_CHECKS, "delay": _delay, "after": _after}

COMMON_OPTIONS = tuple(_COMMON_CHECKS)

# Those that a class may also give as attributes. This set never grows, since someone's class may
# already have an attribute with a new option's name.
ATTRIBUTE_OPTIONS = frozenset(
    {
        *("queue", "priority", "max_attempts", "tries", "timeout", "backoff", "rate_limit"),
        *("concurrency_group", "concurrency_limit", "cost_units", "unique", "unique_for"),
    }
)
