"""What a durable function is given, to make its calls with."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Coroutine
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Concatenate, Literal, ParamSpec, Protocol, TypeVar, overload

from msgspec import Struct

from queuety.config.backoff import Duration
from queuety.dispatch.pending import PendingJob
from queuety.errors import OptionError

if TYPE_CHECKING:
    from uuid import UUID

    from queuety.workflows.durable.replay.replay import Replay

P = ParamSpec("P")
R = TypeVar("R")
R2 = TypeVar("R2")
R3 = TypeVar("R3")
R_co = TypeVar("R_co", covariant=True)


class Signal(Struct, frozen=True):
    """A signal that a run has received."""

    name: str
    data: Any


class _JobOf(Protocol[R_co]):
    def handle(self) -> R_co: ...


class Run:
    """One run of a durable function. Each of its calls starts when it is awaited."""

    _id_kind = "run"

    def __init__(self, replay: Replay) -> None:
        self._replay = replay

    @property
    def id(self) -> int:
        """The run's id."""
        self._replay.has_shown_id = True
        return self._replay.run_id

    @property
    def version(self) -> int:
        """The version of the function at which this run began."""
        return self._replay.version

    def now(self) -> datetime:
        """When the run began, or the latest of its calls ended. It is the same in every replay."""
        return datetime.fromtimestamp(self._replay.now, UTC)

    def uuid(self) -> UUID:
        """A new UUID, which is the same in every replay."""
        return self._replay.next_uuid()

    @overload
    def step(self, job: PendingJob[R], /) -> Awaitable[R]: ...
    @overload
    def step(self, job: _JobOf[Coroutine[Any, Any, R]], /) -> Awaitable[R]: ...
    @overload
    def step(self, job: _JobOf[R], /) -> Awaitable[R]: ...
    @overload
    def step(
        self, function: Callable[P, Coroutine[Any, Any, R]], /, *args: P.args, **kwargs: P.kwargs
    ) -> Awaitable[R]: ...
    @overload
    def step(
        self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs
    ) -> Awaitable[R]: ...
    def step(self, target: Any, /, *args: Any, **kwargs: Any) -> Awaitable[Any]:
        """Run a function with these arguments, or a job, and give its result.

        Raises `StepFailed` if the job is buried, or its result cannot be stored.
        """
        return self._replay.calls.step(target, args, kwargs)

    def call(
        self,
        function: Callable[Concatenate[Run, P], Coroutine[Any, Any, R]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Awaitable[R]:
        """Run another durable function as a child, and give its result or raise `StepFailed`."""
        return self._replay.calls.child(function, args, kwargs)

    def sleep(self, duration: Duration) -> Awaitable[None]:
        """Wait this long, holding no slot."""
        return self._replay.calls.sleep(duration)

    @overload
    def wait_for_signal(self, *names: str, timeout: None = None) -> Awaitable[Signal]: ...
    @overload
    def wait_for_signal(self, *names: str, timeout: Duration) -> Awaitable[Signal | None]: ...
    def wait_for_signal(
        self, *names: str, timeout: Duration | None = None
    ) -> Awaitable[Signal | None]:
        """Take the oldest signal with one of these names, or give None after `timeout`."""
        return self._replay.calls.signal(names, timeout)

    @overload
    def gather(  # type: ignore[overload-overlap]
        self, a: Awaitable[R], b: Awaitable[R2], /, *, return_exceptions: Literal[False] = False
    ) -> Awaitable[tuple[R, R2]]: ...
    @overload
    def gather(  # type: ignore[overload-overlap]
        self,
        a: Awaitable[R],
        b: Awaitable[R2],
        c: Awaitable[R3],
        /,
        *,
        return_exceptions: Literal[False] = False,
    ) -> Awaitable[tuple[R, R2, R3]]: ...
    @overload
    def gather(
        self, *branches: Awaitable[R], return_exceptions: Literal[False] = False
    ) -> Awaitable[list[R]]: ...
    @overload
    def gather(
        self, *branches: Awaitable[R], return_exceptions: bool
    ) -> Awaitable[list[R | Exception]]: ...
    def gather(self, *branches: Awaitable[Any], return_exceptions: bool = False) -> Awaitable[Any]:
        """Run calls, or coroutines that make calls, at once. Give a list of their results.

        The first to fail stops the others and raises, unless `return_exceptions` lists its error.
        """
        return self._replay.tasks.group(branches, keeps_errors=return_exceptions)

    def race(self, *branches: Awaitable[R]) -> Awaitable[R]:
        """Like `gather`, but end as the first of them does, and stop the others."""
        if not branches:
            raise OptionError("run.race() needs something to wait for")
        return self._replay.tasks.group(branches, is_race=True)

    def __repr__(self) -> str:
        return f"<Run {self._replay.run_id}>"
