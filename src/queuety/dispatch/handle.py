"""A job that has been written."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from queuety import checks, store
from queuety.errors import JobFailed, JobStateError, ResultNotStored, ResultTimeout
from queuety.jobs.backoff import Duration
from queuety.jobs.payloads import decode_json
from queuety.jobs.records import JobStatus
from queuety.threads import in_thread

if TYPE_CHECKING:
    from queuety.core import Core

_BUILDER_METHODS = {
    "on_queue": "queue",
    "with_priority": "priority",
    **{name: name for name in ("delay", "max_attempts", "timeout", "backoff", "unique", "after")},
    **{name: name for name in ("rate_limit", "concurrency_group", "cost_units")},
    "using": "connection",
}


class JobHandle:
    __slots__ = ("_connection", "_core", "duplicate", "id")

    def __init__(
        self, core: Core, job_id: int, *, duplicate: bool = False, connection: object = None
    ) -> None:
        self.id = job_id
        self.duplicate = duplicate
        self._core = core
        self._connection = connection

    def status(self) -> JobStatus:
        if self._is_uncommitted():
            return JobStatus.PENDING
        return self._core.store.read(store.reports.ending, self.id)[0].status

    def cancel(self) -> bool:
        """False if the job had completed, or was cancelled already."""
        return self._core.store.write(store.manage.cancel, self.id)

    def result(self, timeout: Duration | None = None) -> Any:
        """Wait for the job, and give what it returned."""
        for pause in self._pauses(timeout):
            time.sleep(pause)
        return self._outcome()

    async def astatus(self) -> JobStatus:
        return await in_thread(self.status)

    async def acancel(self) -> bool:
        return await in_thread(self.cancel)

    async def aresult(self, timeout: Duration | None = None) -> Any:
        import asyncio

        pauses = self._pauses(timeout)
        while (pause := await in_thread(lambda: next(pauses, None))) is not None:
            await asyncio.sleep(pause)
        return await in_thread(self._outcome)

    def _pauses(self, timeout: Duration | None) -> Iterator[float]:
        patience = float("inf") if timeout is None else checks.duration("timeout", timeout)
        if self._is_uncommitted():
            raise JobStateError(
                f"job {self.id} cannot run before the transaction that dispatched it commits"
            )
        started = time.monotonic()
        while (status := self.status()) in (JobStatus.PENDING, JobStatus.PROCESSING):
            if (waited := time.monotonic() - started) >= patience:
                raise ResultTimeout(f"job {self.id} is still {status} after {patience:g} s")
            yield min(0.002 + waited / 5, 0.25, patience - waited)

    def _outcome(self) -> Any:
        state, result, note = self._core.store.read(store.reports.ending, self.id)
        if state is store.states.State.COMPLETED:
            if note:
                raise ResultNotStored(f"job {self.id} completed, but {note}")
            return None if result is None else decode_json(result)
        errors = self._core.store.read(store.reports.job, self.id).errors
        last = next((error for error in reversed(errors) if not error.hook), None)
        cause = f"{last.type}: {last.message}" if last and state.status == "buried" else note
        raise JobFailed(f"job {self.id} was {state.name.lower()}" + (f": {cause}" if cause else ""))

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
