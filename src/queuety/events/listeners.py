"""Callbacks for what happens to jobs and workflow runs."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from inspect import iscoroutine, iscoroutinefunction
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, get_args

from queuety.errors import JobStateError, JobTimeout
from queuety.jobs.signatures import accepts
from queuety.serialization import decode_payload
from queuety.support import checks
from queuety.support.threads import run_to_end

if TYPE_CHECKING:
    from queuety.events.run_events import RunEvent
    from queuety.jobs.attempts import Assignment

EventName: TypeAlias = Literal[
    "dispatched", "started", "completed", "failed", "retrying", "buried", "cancelled"
]
RunEventName: TypeAlias = Literal["workflow_completed", "workflow_failed", "workflow_cancelled"]
EVENTS = (*get_args(EventName), *get_args(RunEventName))

logger = logging.getLogger("queuety")
_worker_logger = logging.getLogger("queuety.worker")


@dataclass(frozen=True)
class JobEvent:
    """What a callback of `app.on` is told about a job."""

    # Not a field, so that a callback that logs or sends the whole event does not give it away.
    __slots__ = ("__dict__", "__weakref__", "_payload")

    event: str
    id: int
    handler: str
    queue: str
    attempt: int = 0
    seconds: float | None = None
    error: BaseException | None = None
    _id_kind = "job"

    @property
    def payload(self) -> dict[str, Any]:
        """The job's payload as JSON types, as in its record. It is read only when asked for."""
        source = getattr(self, "_payload", None)
        if source is None:
            raise JobStateError(f"this copy of the event has no payload: read app.job({self.id})")
        if callable(source):
            self._with_payload(source := source())
        decoded: dict[str, Any] = decode_payload(source)
        return decoded

    def _with_payload(self, source: str | Callable[[], str]) -> Self:
        object.__setattr__(self, "_payload", source)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)


Event: TypeAlias = "JobEvent | RunEvent"

# Set by threads that may not wait for callbacks. It takes their events to a thread that may.
event_relay: ContextVar[Callable[[Event], None] | None] = ContextVar("relay", default=None)


class Listeners:
    def __init__(self) -> None:
        self.by_event: dict[str, list[Callable[[Any], object]]] = {}
        # For error trackers. Unlike "failed", they hear of hooks too, and before the log does.
        self.error_reporters: list[Callable[[Assignment, BaseException], None]] = []

    def add(self, event: str, callback: Callable[[Any], object]) -> None:
        checks.choice("the event", event, EVENTS)
        is_async = iscoroutinefunction(callback) or iscoroutinefunction(type(callback).__call__)
        if is_async or not accepts(callback, 1):
            raise checks.refusal("the callback", "a plain function of one event", callback)
        self.by_event.setdefault(event, []).append(callback)

    @contextmanager
    def added(self, event: str, callback: Callable[[JobEvent], object]) -> Iterator[None]:
        self.add(event, callback)
        try:
            yield
        finally:
            # A new list, since another thread may be going through the old one.
            self.by_event[event] = [kept for kept in self.by_event[event] if kept is not callback]
            if not self.by_event[event]:
                del self.by_event[event]

    def report_failure(self, job: Assignment, error: BaseException) -> None:
        """Tell the error trackers and the log that an attempt has failed."""
        for report in self.error_reporters:
            try:
                report(job, error)
            except Exception:
                logger.exception("The failure of job %d could not be reported", job.id)
        _worker_logger.error("%s failed", job.describe(), exc_info=error, extra=job.log_fields())

    def emit(self, event: Event) -> None:
        callbacks = self.by_event.get(event.event, ())
        if callbacks and (relay := event_relay.get()):
            relay(event)
            return
        for callback in callbacks:
            try:
                if iscoroutine(result := callback(event)):  # async behind a decorator or a lambda
                    run_to_end(result)
            except (KeyboardInterrupt, JobTimeout):
                raise  # these are meant for whoever is dispatching, and only landed here
            except BaseException:
                what = event._id_kind
                logger.exception("A callback for %r failed on %s %d", event.event, what, event.id)
