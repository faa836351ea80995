"""Celery's exceptions. Unlike Queuety's own, those that steer a task derive from `Exception`."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from queuety.errors import ConfigurationError, DatabaseUnavailable

OperationalError = DatabaseUnavailable  # what a dispatch raises when nothing answers
ImproperlyConfigured = ConfigurationError


class CeleryError(Exception):
    """The base of the errors here."""


class TaskPredicate(CeleryError):
    """The base of those that a task raises to say what becomes of it."""


class Retry(TaskPredicate):
    """What `Task.retry` raises. `exc` is the cause, and `when` the countdown or the time."""

    def __init__(
        self,
        message: str | None = None,
        exc: BaseException | None = None,
        when: float | datetime | None = None,
    ) -> None:
        super().__init__(message, exc, when)
        self.message, self.exc, self.when = message, exc, when

    def __str__(self) -> str:
        when = f"at {self.when}" if isinstance(self.when, datetime) else f"in {self.when}s"
        return self.message or f"Retry {when}" + (f": {self.exc!r}" if self.exc else "")


class Ignore(TaskPredicate):
    """Ends the task, and leaves its state as it is. Nothing that follows it runs."""


class Reject(TaskPredicate):
    """Ends the task. It is run again if `requeue`, and buried otherwise."""

    def __init__(self, reason: object = None, requeue: bool = False) -> None:
        super().__init__(reason, requeue)
        self.reason, self.requeue = reason, requeue


class TaskError(CeleryError):
    """The base of the errors about one task."""


class MaxRetriesExceededError(TaskError):
    """The task asked for one retry too many, and gave no error of its own."""

    def __init__(self, *args: object, task_args: Any = (), task_kwargs: Any = None) -> None:
        super().__init__(*args)
        self.task_args, self.task_kwargs = task_args, task_kwargs or {}


class NotRegistered(KeyError, TaskError):
    """No task has that name."""


class TimeoutError(TaskError):
    """A result was not ready in time."""


class TaskRevokedError(TaskError):
    """The task was revoked, or it expired."""


class ChordError(TaskError):
    """A task of the chord's header failed."""


class SoftTimeLimitExceeded(Exception):
    """Raised in a task at its `soft_time_limit`. It may catch this and still succeed."""


class TimeLimitExceeded(Exception):
    """The task was stopped at its `time_limit`."""


class WorkerLostError(Exception):
    """The task's process died under it, in each of its attempts."""
