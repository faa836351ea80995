"""Everything Queuety raises, and the two exceptions a job raises to steer itself."""

from __future__ import annotations

from datetime import timedelta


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


class ResultNotStored(QueuetyError):
    """The job completed, but what it returned could not be stored."""


class ResultTimeout(QueuetyError, TimeoutError):
    """The job had not finished when `result(timeout=...)` stopped waiting."""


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


class Defer(BaseException):
    """Raise it to run again after `seconds`, with no attempt spent."""

    def __init__(self, seconds: float | timedelta) -> None:
        from queuety.checks import duration  # checks imports this module

        self.seconds = duration("Defer(seconds)", seconds)
        super().__init__(self.seconds)


class Bury(BaseException):
    """Raise it to give up at once, whatever attempts are left."""

    def __init__(self, reason: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
