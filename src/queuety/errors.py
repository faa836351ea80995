"""Everything Queuety raises, and the two exceptions a job raises to steer itself."""

from __future__ import annotations

import reprlib
from datetime import timedelta

MAX_DURATION = 100 * 365 * 86400


class QueuetyError(Exception):
    """The base of every error of ours."""


class ConfigurationError(QueuetyError, ValueError):
    """A bad setting, URL or app, or a missing extra."""


class OptionError(QueuetyError, ValueError):
    """A bad option, name or duration."""


class PayloadError(QueuetyError, ValueError):
    """A payload that cannot be stored, or no longer fits its class."""


class DatabaseError(QueuetyError):
    """The database refused what we asked of it."""


class DatabaseUnavailable(DatabaseError):
    """The database is down, silent, full, or locked for longer than `database_timeout`."""


class SchemaError(DatabaseError):
    """The tables are missing, or belong to another version of Queuety."""


class JobNotFound(QueuetyError, LookupError):
    """No job has this id."""

    def __init__(self, job_id: int, place: str = "") -> None:
        super().__init__(job_id, place)
        self.job_id = job_id
        self._place = place

    def __str__(self) -> str:
        return f"{self._place}there is no job {self.job_id}"


class JobStateError(QueuetyError):
    """The job's status does not allow this."""


class ScheduleNotFound(QueuetyError, LookupError):
    """No schedule has this name."""


class BatchNotFound(QueuetyError, LookupError):
    """No tracked batch has this id."""


class WorkflowNotFound(QueuetyError, LookupError):
    """No workflow run has this id."""


class WorkflowStateError(QueuetyError):
    """The run's status does not allow this."""


class JobFailed(QueuetyError):
    """There is no result, because the job was buried, cancelled or skipped."""


class WorkflowFailed(JobFailed):
    """There is no result, because the run has failed or was cancelled."""


class ResultNotStored(QueuetyError):
    """The job completed, but what it returned could not be stored."""


class ResultTimeout(QueuetyError, TimeoutError):
    """`result(timeout=...)` or `stream(timeout=...)` stopped waiting for a job or a run."""


class UnknownHandler(QueuetyError, LookupError):
    """No job class or registered handler has this name."""


class WorkerLost(QueuetyError):
    """The process died, or was stopped, in the middle of an attempt."""


class CostExceedsBudget(QueuetyError):
    """The job costs more than its whole budget, so it could never start."""


class RecordedError(QueuetyError):
    """Stands in for an exception that was raised in another process."""

    def __init__(self, type: str, message: str, traceback: str = "") -> None:
        super().__init__(type, message, traceback)
        self.type = type
        self.message = message
        self.traceback = traceback

    def __str__(self) -> str:
        return f"{self.type}: {self.message}"


class StepFailed(RecordedError):
    """Raised in a durable function whose step or child failed. It has `type` and `message`."""


class LimitReached(QueuetyError, RuntimeError):
    """A limit turned the job away."""


class RateLimitExceeded(LimitReached):
    """The window has no room."""


class ExceptionsThrottled(LimitReached):
    """The handler has raised too often of late."""


class LockHeld(LimitReached):
    """Another attempt holds the lock."""


class JobTimeout(BaseException):
    """Raised inside a job that has run out of time. It passes through `except Exception`."""


class JobInterrupted(JobTimeout):
    """Raised inside a job that was cancelled, or whose worker has to stop."""


class RunCancelled(BaseException):
    """Raised in a durable function whose run was cancelled. `except Exception` lets it pass."""


class Defer(BaseException):
    """Raise it to run again after `seconds`, with no attempt spent.

    `hold` is the key of a rate limit or concurrency group to hold for as long, as `app.hold` does.
    """

    _holds: dict[str, float] | None = None  # seconds by key; an exception group may add more

    def __init__(self, seconds: float | timedelta, *, hold: str | int | None = None) -> None:
        self.seconds = duration("Defer(seconds)", seconds)
        if hold is not None:
            self._holds = {key("Defer(hold)", hold): self.seconds}
        super().__init__(self.seconds)


class Bury(BaseException):
    """Raise it to give up at once, whatever attempts are left."""

    def __init__(self, reason: str = "") -> None:
        super().__init__(reason)
        self.reason = reason


# `Defer` needs these checks. They are used through `support.checks`, with the others.


def refusal(what: str, expected: str, value: object) -> OptionError:
    return OptionError(f"{what} must be {expected}, not {short_repr(value)}")


def short_repr(value: object) -> str:
    try:
        return reprlib.repr(value)
    except ValueError:  # Python will not print one
        return "a number with thousands of digits"


def duration(what: str, value: object, *, positive: bool = False) -> float:
    """Seconds, from a number or a `timedelta`."""
    seconds = value.total_seconds() if isinstance(value, timedelta) else value
    if isinstance(seconds, bool) or not isinstance(seconds, int | float):
        raise refusal(what, "a number of seconds or a timedelta", value)
    if positive and not seconds > 0:
        raise refusal(what, "more than zero", value)
    if not 0 <= seconds <= MAX_DURATION:
        raise refusal(what, "between zero and 100 years", value)
    return float(seconds)


def key(what: str, value: object) -> str:
    """A lock, limit or unique key: any text, or a whole number."""
    if isinstance(value, bool) or not isinstance(value, str | int) or value == "":
        raise refusal(what, "text that is not empty, or a whole number", value)
    try:
        return str.__str__(value) if isinstance(value, str) else str(int(value))
    except ValueError:
        raise refusal(what, "text, or a shorter number", value) from None
