"""One attempt while it runs: what the job and its middleware may do, and how it is stopped."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from queuety.errors import JobInterrupted, JobStateError, JobTimeout
from queuety.jobs import streams
from queuety.jobs.attempts import HOOK_OWNER, Assignment
from queuety.jobs.branch_tokens import TURN_PREFIX
from queuety.jobs.demands import Demand, Verdict
from queuety.middleware.attempt import Parked
from queuety.serialization import encode_result
from queuety.support import checks
from queuety.support.threads import async_twin
from queuety.worker.executor.pipes import SupervisorPipes
from queuety.worker.protocol import (
    FRESH_SHARE,
    Ask,
    Deadline,
    Decline,
    Emitted,
    LockTaken,
    Progress,
    Report,
    Spent,
    StopReason,
    Strike,
    WindowsUsed,
)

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
    # What most attempts never touch is kept on the class. The rest is quicker to read if it is not.
    callbacks: Attempt | None = None  # takes the timeouts while listeners run
    skip_reason: str | None = None
    parked_at: Demand | None = None
    parked_for = 0.0
    _is_interrupt_owed = False
    _answer: Future[Verdict] | None = None
    _used_grants: tuple[Demand, ...] = ()
    _progress: dict[str, object] | None = None
    _emitted_bytes = 0
    _id_kind = "job"

    def __init__(self, core: Core, pipes: SupervisorPipes, assignment: Assignment) -> None:
        self.core = core
        self.assignment = assignment
        self.started = monotonic()
        self.handler_name = ""
        self.stop: StopReason | None = None
        self.interrupt: Callable[[Attempt], bool] | None = None  # while users' code may be stopped
        self.has_ended = self.was_called = self.has_asked = self._holds_window = False
        self.result: Any = None
        self.spent = 0
        self._limit: _TimeLimit | None = None  # once a middleware has set one
        self._pipes = pipes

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
    def tags(self) -> dict[str, str | int]:
        tags = dict(self.assignment.tags or ())
        for member in self.assignment.members:  # a chunk has only those that all its jobs share
            tags = dict(tags.items() & (member.tags or {}).items())
        return tags

    @property
    def app(self) -> Queuety:
        return self.core.app

    def progress(self, **data: object) -> None:
        merged = {**(self._progress or {}), **data}
        text = encode_result(merged, self.core.settings.max_payload_bytes)
        self._tell(Progress(self.assignment.id, text))
        self._progress = merged

    def emit(self, data: object) -> None:
        job, max_bytes = self.assignment, self.core.settings.max_payload_bytes
        if self.has_ended or job.owner == HOOK_OWNER:
            raise JobStateError(f"the attempt of job {self.id} has ended, so it can emit no more")
        if job.handler.startswith(TURN_PREFIX):
            raise JobStateError("a durable function is replayed, so only its steps can emit")
        text = streams.encode_item(data, max_bytes)
        self._emitted_bytes = streams.charge(self._emitted_bytes, text, len(job.jobs), max_bytes)
        self._pipes.send(Emitted(job.id, text))

    def emitted(self) -> list[streams.StreamItem]:
        from queuety.store.streams import reading

        return self.core.store.read(reading.emitted_before, self.id, self.assignment.claim)

    aemitted = async_twin(emitted)

    def spend(self, units: int) -> None:
        if self.assignment.handler.startswith(TURN_PREFIX):
            raise JobStateError("a durable function is replayed, so only its steps can spend")
        self.spent += checks.count("the units to spend", units, least=0)
        self._tell(Spent(self.assignment.id, self.spent))

    # For middleware

    def ask(self, demand: Demand, *, defers: bool) -> Future[Verdict]:
        from concurrent.futures import Future

        self.raise_if_stopped()
        answer: Future[Verdict] = Future()
        answer.set_running_or_notify_cancel()  # so that nobody can cancel it under the listener
        self._holds_window = self._holds_window or bool(demand.window)
        if demand in self.assignment.granted and not (demand.probe or demand in self._used_grants):
            self._used_grants += (demand,)
            answer.set_result(True)
        elif demand in self._open_offers and not (demand.is_lock and self._may_be_evicted()):
            self._open_offers.remove(demand)
            if demand.is_lock:
                self._tell(LockTaken(self.assignment.id, demand))
            answer.set_result(True)
        else:
            self.decline_offers(demand.gate)
            self.has_asked, self._answer = True, answer
            self._tell(Ask(self.assignment.id, demand, defers))
        return answer

    def strike(self, throttle: Demand) -> None:
        self._tell(Strike(self.assignment.id, throttle))

    def park(self, demand: Demand, seconds: float = 0) -> NoReturn:
        self.parked_at, self.parked_for = demand, seconds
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
    def pool_calls(self) -> set[Future[Any]]:
        """The unfinished calls that the job has given to thread pools."""
        return set()

    def begin_callbacks(self) -> Attempt:
        """Set the job's deadline aside. Gives the stand-in that is stopped if listeners overrun."""
        stand_in = self.callbacks = Attempt(self.core, self._pipes, self.assignment)
        seconds = self.core.settings.max_execution_time
        ends_at = stand_in.started + seconds if seconds else None
        stand_in._set_limit(_TimeLimit(ends_at, seconds, is_default=True))
        return stand_in

    def restart_clock(self) -> None:
        self.started = monotonic()
        self._set_limit(self._current_limit())

    def set_interrupt(self, interrupt: Callable[[Attempt], bool] | None) -> None:
        with self._pipes.lock:
            self.interrupt = interrupt

    def note_call(self) -> None:
        self.raise_if_stopped()  # a middleware may have swallowed the stop, to try again
        self.was_called = True
        if self.assignment.offered:
            self.decline_offers()
        granted = self.assignment.granted
        if self._holds_window or (granted and any(demand.window for demand in granted)):
            self._tell(WindowsUsed(self.assignment.id))

    def decline_offers(self, gate: str | None = None) -> None:
        """Give back the room that no middleware has taken up, in one gate or in all."""
        for offer in [offer for offer in self._open_offers if gate in (None, offer.gate)]:
            self._open_offers.remove(offer)
            self._pipes.send(Decline(self.assignment.id, offer))

    def hear_answer(self, granted: Verdict) -> None:
        if self._answer and not self._answer.done():
            self._answer.set_result(granted)

    def halt(self, reason: StopReason) -> None:
        """Called from another thread. An attempt is interrupted once; the kill comes next."""
        if (stand_in := self.callbacks) and reason is StopReason.TIMEOUT:
            stand_in.halt(reason)
            return
        with self._pipes.lock:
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
        with self._pipes.lock:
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

    @cached_property
    def _open_offers(self) -> list[Demand]:
        return list(self.assignment.offered)

    def _may_be_evicted(self) -> bool:
        """A job that waited through a freeze must not trust the lock that came with its claim."""
        age = monotonic() - self.assignment.requested_at
        return age >= (1 - FRESH_SHARE) * self.core.settings.stale_timeout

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

    def _tell(self, report: Report) -> None:
        if not self.has_ended:  # a thread that the job left behind no longer speaks for it
            self._pipes.send(report)
