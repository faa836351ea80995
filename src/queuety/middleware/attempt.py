"""What the built-ins need of the attempt that they run in."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, NoReturn, Protocol, TypeAlias, cast

from queuety.errors import JobStateError
from queuety.jobs.attempts import Assignment
from queuety.jobs.context import running_job
from queuety.jobs.demands import Demand, Verdict

if TYPE_CHECKING:
    from concurrent.futures import Future

Next: TypeAlias = Callable[[Any], Any]
AsyncNext: TypeAlias = Callable[[Any], Awaitable[Any]]


class Parked(BaseException):
    """Unwinds the middleware of a job that has to wait for a gate."""


class SupervisedAttempt(Protocol):
    assignment: Assignment
    handler_name: str
    skip_reason: str | None
    was_called: bool

    @property
    def stop(self) -> object:
        """Why it is being stopped, or None."""

    def ask(self, demand: Demand, *, defers: bool) -> Future[Verdict]:
        """Whether there is room. What is granted ends with the attempt."""

    def strike(self, throttle: Demand) -> None: ...

    def park(self, demand: Demand, seconds: float = 0) -> NoReturn:
        """Leave the job unstarted until there is room, or else for so many seconds."""

    def check_deadline(self, now: float) -> None: ...

    def stop_error(self) -> BaseException: ...

    def time_limit(self, seconds: float) -> AbstractContextManager[None]: ...


def this_attempt() -> SupervisedAttempt:
    job = running_job.get()
    if not hasattr(job, "park"):
        raise JobStateError("the built-in middleware works only in a worker, or under app.flush()")
    return cast(SupervisedAttempt, job)
