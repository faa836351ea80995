"""A job that has been written."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from queuety.config.backoff import Duration
from queuety.dispatch.protocol import DispatchCore
from queuety.dispatch.streaming import Streamable
from queuety.errors import JobFailed, JobNotFound, JobStateError, ResultNotStored, ResultTimeout
from queuety.jobs.context import running_job
from queuety.jobs.records import JobStatus
from queuety.jobs.secrets import readable_result
from queuety.serialization import decode_json
from queuety.support import checks
from queuety.support.threads import async_twin, in_thread, sleep_through

if TYPE_CHECKING:  # with a default, a bare `JobHandle` is a complete annotation
    import typing_extensions

    from queuety.store.db.database import Database
    from queuety.store.streams.reading import Source

    R_co = typing_extensions.TypeVar("R_co", covariant=True, default=Any)
    R = typing_extensions.TypeVar("R", default=Any)
else:
    R_co, R = TypeVar("R_co", covariant=True), TypeVar("R")

WARN_OF_WAIT_AFTER = 5.0

logger = logging.getLogger("queuety")

_BUILDER_METHODS = {
    "on_queue": "queue",
    "with_priority": "priority",
    **{name: name for name in ("delay", "max_attempts", "timeout", "backoff", "unique", "after")},
    **{name: name for name in ("rate_limit", "concurrency_group", "cost_units")},
    "concurrency_limits": "concurrency_limits",
    **{name: name for name in ("debounce_for", "debounce_key", "debounce_max")},
    **{name: name for name in ("chunk_size", "chunk_wait", "chunk_key")},
    **{name: name for name in ("fair_key", "fair_weight")},
    **{name: name for name in ("sequence_key", "sequence_on_burial")},
    "expires_after": "expires_after",
    "using": "connection",
    "keep_for": "keep_for",
}


def poll_pause(waited: float, patience: float) -> float:
    """Seconds until the next look for a result."""
    return min(0.002 + waited / 5, 0.25, patience - waited)


class JobHandle(Streamable, Generic[R_co]):
    """A job that has been written: its `id`, and whether it is a `duplicate` of a live twin."""

    __slots__ = ("_connection", "_core", "duplicate", "id")
    _id_kind = "job"

    def __init__(
        self, core: DispatchCore, job_id: int, *, duplicate: bool = False, connection: object = None
    ) -> None:
        self.id = job_id
        self.duplicate = duplicate
        self._core = core
        self._connection = connection

    def status(self) -> JobStatus:
        """The job's status now. Raises `JobNotFound` once it has been purged."""
        if self._is_uncommitted():
            return JobStatus.PENDING
        return self._core.store.ending(self.id)[0].status

    def cancel(self) -> bool:
        """False if the job had completed, or was cancelled already."""
        return self._core.store.cancel(self.id)

    def result(self, timeout: Duration | None = None) -> R_co:
        """Wait for the job, and give what it returned."""
        for pause in self._pauses(timeout):
            time.sleep(pause)
        result: R_co = self._outcome()
        return result

    astatus = async_twin(status)
    acancel = async_twin(cancel)

    async def aresult(self, timeout: Duration | None = None) -> R_co:
        """`result`, without blocking the event loop."""
        await sleep_through(self._pauses(timeout))
        result: R_co = await in_thread(self._outcome)
        return result

    def _pauses(self, timeout: Duration | None) -> Iterator[float]:
        patience = float("inf") if timeout is None else checks.duration("timeout", timeout)
        self._check_can_run()
        started, warn_after = time.monotonic(), WARN_OF_WAIT_AFTER
        while (status := self.status()) in (JobStatus.PENDING, JobStatus.PROCESSING):
            if (waited := time.monotonic() - started) >= patience:
                raise ResultTimeout(f"job {self.id} is still {status} after {patience:g} s")
            if waited >= warn_after and status is JobStatus.PENDING:
                self._warn_of_held_slot(waited)
                warn_after = 4 * waited
            yield poll_pause(waited, patience)

    def _check_can_run(self) -> None:
        if self._is_uncommitted():
            raise JobStateError(
                f"job {self.id} cannot run before the transaction that dispatched it commits"
            )

    def _warn_of_held_slot(self, waited: float) -> None:
        if (waiter := running_job.get()) and waiter.id:  # a job run inline has no id, and no slot
            logger.warning(
                "Job %d has waited %.0f s in result() for job %d, which is waiting for %s. A job "
                "keeps its slot while it waits, so if every slot waits, nothing runs. Use a chain "
                "or a workflow, or give the awaited job a queue with a worker of its own",
                *(
                    waiter.id,
                    waited,
                    self.id,
                    self._core.store.job(self.id).waiting_for or "a slot",
                ),
            )

    def _outcome(self) -> Any:
        state, result, note, name = self._core.store.ending(self.id)
        if state.name == "COMPLETED":
            if note:
                raise ResultNotStored(f"job {self.id} completed, but {note}")
            if result is None:
                return None
            handler = self._core.registry.find(name)
            result = readable_result(self._core.registry.keyring, result, f"job {self.id}")
            return handler.decode_result(result) if handler else decode_json(result)
        errors = self._core.store.job(self.id).errors
        last = next((error for error in reversed(errors) if not error.hook), None)
        cause = f"{last.type}: {last.message}" if last and state.status == "buried" else note
        raise JobFailed(f"job {self.id} was {state.name.lower()}" + (f": {cause}" if cause else ""))

    def _stream_store(self) -> Database:
        return self._core.store

    def _stream_source(self) -> Source:
        from queuety.store.streams import reading

        self._check_can_run()
        return self._core.store.read(reading.source_of_job, self.id)

    def _not_found(self) -> Exception:
        return JobNotFound(self.id)

    def _is_uncommitted(self) -> bool:
        connection = self._connection
        if connection is not None and self._core.store.awaits_commit(self.id, connection):
            return True
        self._connection = None
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, JobHandle) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"<JobHandle {self.id}{' duplicate' if self.duplicate else ''}>"

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name not in _BUILDER_METHODS:
                raise AttributeError(f"'JobHandle' object has no attribute {name!r}")
            raise AttributeError(
                f"job {self.id} is already written, so it is too late for .{name}(). Write "
                f"app.dispatch(job, {_BUILDER_METHODS[name]}=...) or "
                f"MyJob.pending(...).{name}(...).dispatch()"
            )
