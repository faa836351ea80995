"""One attempt while it runs: what the job and its middleware may do, and how it is stopped."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from queuety import checks
from queuety.errors import JobInterrupted, JobTimeout
from queuety.jobs.attempts import Assignment
from queuety.jobs.demands import Demand
from queuety.jobs.payloads import encode_result
from queuety.middleware.attempt import Parked
from queuety.worker.executor.line import Line
from queuety.worker.messages import Ask, Deadline, Progress, Spent, StopReason, Strike, WindowsUsed

if TYPE_CHECKING:
    from concurrent.futures import Future

    from queuety.app import Queuety
    from queuety.core import Core

_INTERRUPTIONS = {
    StopReason.CANCEL: "it was cancelled",
    StopReason.SHUTDOWN: "its worker was shutting down",
    StopReason.EVICTION: "its worker had been taken for dead",
}


class _TimeLimit(NamedTuple):
    ends_at: float | None
    seconds: float
    is_default: bool


class Attempt:
    # What most attempts never change is kept on the class, where it costs them nothing.
    handler_name = ""
    stop: StopReason | None = None
    interrupt: Callable[[Attempt], bool] | None = None  # set while users' code may be stopped
    has_ended = False
    was_called = False
    result: Any = None
    skip_reason: str | None = None
    parked_at: Demand | None = None
    has_asked = False
    spent = 0
    _is_interrupt_owed = False
    _holds_window = False
    _answer: Future[bool] | None = None
    _limit: _TimeLimit | None = None  # once a middleware has set one
    _used_grants: tuple[Demand, ...] = ()
    _progress: dict[str, object] | None = None

    def __init__(self, core: Core, line: Line, assignment: Assignment) -> None:
        self.core = core
        self.assignment = assignment
        self.started = monotonic()
        self._line = line

    # For the job

    @property
    def id(self) -> int:
        return self.assignment.id

    @property
    def attempt(self) -> int:
        return self.assignment.attempt

    @property
    def max_attempts(self) -> int:
        return self.assignment.max_attempts

    @property
    def queue(self) -> str:
        return self.assignment.queue

    @property
    def app(self) -> Queuety:
        return self.core.app

    def progress(self, **data: object) -> None:
        merged = {**(self._progress or {}), **data}
        text = encode_result(merged, self.core.settings.max_payload_bytes)
        self._tell(Progress(self.assignment.id, text))
        self._progress = merged

    def spend(self, units: int) -> None:
        self.spent += checks.count("the units to spend", units, least=0)
        self._tell(Spent(self.assignment.id, self.spent))

    # For middleware

    def ask(self, demand: Demand) -> Future[bool]:
        from concurrent.futures import Future

        self.raise_if_stopped()
        answer: Future[bool] = Future()
        answer.set_running_or_notify_cancel()  # so that nobody can cancel it under the listener
        self._holds_window = self._holds_window or bool(demand.window)
        if demand in self.assignment.granted and not (demand.probe or demand in self._used_grants):
            self._used_grants += (demand,)
            answer.set_result(True)
        else:
            self.has_asked, self._answer = True, answer
            self._tell(Ask(self.assignment.id, demand))
        return answer

    def strike(self, throttle: Demand) -> None:
        self._tell(Strike(self.assignment.id, throttle))

    def park(self, demand: Demand) -> NoReturn:
        self.parked_at = demand
        raise Parked

    @contextmanager
    def time_limit(self, seconds: float) -> Iterator[None]:
        self.raise_if_stopped()  # a new deadline would put off the kill
        outer, entered = self._current_limit(), monotonic()
        if not outer.is_default and outer.ends_at and outer.ends_at <= entered + seconds:
            yield
            return
        self._set_limit(_TimeLimit(entered + seconds, seconds, is_default=False))
        try:
            yield
        finally:
            self.check_deadline(monotonic())
            if outer.is_default and outer.ends_at:  # its clock stood still meanwhile
                outer = outer._replace(ends_at=outer.ends_at + monotonic() - entered)
            if self.stop is None:
                self._set_limit(outer)

    # For the executor

    @cached_property
    def threads(self) -> set[Future[Any]]:
        """The unfinished calls that an async job has given to `asyncio.to_thread`."""
        return set()

    def note_call(self) -> None:
        self.raise_if_stopped()  # a middleware may have swallowed the stop, to try again
        self.was_called = True
        granted = self.assignment.granted
        if self._holds_window or (granted and any(demand.window for demand in granted)):
            self._tell(WindowsUsed(self.assignment.id))

    def hear_answer(self, granted: bool) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(granted)

    def halt(self, reason: StopReason) -> None:
        """Called from another thread. An attempt is interrupted once; the kill comes next."""
        with self._line.lock:
            if not (self.stop or self.has_ended or self._is_outdated(reason)):
                self.stop, self._is_interrupt_owed = reason, bool(self.interrupt)
            if self._is_interrupt_owed and self.interrupt:  # the supervisor repeats its call
                self._is_interrupt_owed = not self.interrupt(self)

    def abandon(self) -> None:
        """Its supervisor has gone, so nobody will answer it, or record how it ends."""
        self.halt(StopReason.SHUTDOWN)
        if self._answer and not self._answer.done():
            self._answer.set_exception(self.stop_error())

    def raise_if_stopped(self) -> None:
        if self.stop:
            raise self.stop_error()

    def end(self) -> None:
        with self._line.lock:
            self.has_ended, self.interrupt = True, None

    def check_deadline(self, now: float) -> None:
        """C code may return after the deadline, before any interrupt could reach it."""
        if self._limit:
            is_late = self._limit.ends_at is not None and now > self._limit.ends_at
        else:
            is_late = 0 < self.assignment.time_limit(self.core.settings) < now - self.started
        if is_late and self.stop is None:
            self.stop = StopReason.TIMEOUT

    def stop_error(self) -> JobTimeout:
        if self.stop in _INTERRUPTIONS:
            return JobInterrupted(_INTERRUPTIONS[self.stop])
        return JobTimeout(f"it ran for longer than {self._current_limit().seconds:g} s")

    def _is_outdated(self, reason: StopReason) -> bool:
        """The supervisor may have called time just before it heard of a later deadline."""
        if reason is not StopReason.TIMEOUT or self._limit is None:
            return False
        return self._limit.ends_at is None or self._limit.ends_at > monotonic()

    def _current_limit(self) -> _TimeLimit:
        seconds = self.assignment.time_limit(self.core.settings)
        ends_at = self.started + seconds if seconds else None
        return self._limit or _TimeLimit(ends_at, seconds, self.assignment.timeout is None)

    def _set_limit(self, limit: _TimeLimit) -> None:
        self._limit = limit
        self._tell(Deadline(self.assignment.id, limit.ends_at, limit.seconds))

    def _tell(self, report: Ask | Deadline | Progress | Spent | Strike | WindowsUsed) -> None:
        if not self.has_ended:  # a thread that the job left behind no longer speaks for it
            self._line.send(report)
