"""A run that has been written."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic

from queuety.config.backoff import Duration
from queuety.dispatch.handle import R_co, poll_pause
from queuety.dispatch.streaming import Streamable
from queuety.errors import (
    JobStateError,
    ResultTimeout,
    UnknownHandler,
    WorkflowFailed,
    WorkflowNotFound,
)
from queuety.jobs.owners import owner_of_current_job
from queuety.jobs.secrets import readable_result
from queuety.serialization import decode_json
from queuety.serialization.json_values import map_encrypted
from queuety.support import checks
from queuety.support.threads import async_twin, in_thread, sleep_through
from queuety.workflows.durable.definition import find_definition
from queuety.workflows.prefixes import HOOK_OWNER_KIND
from queuety.workflows.records import WorkflowRecord, WorkflowStatus

if TYPE_CHECKING:
    from queuety.app import Queuety
    from queuety.store.db.database import Database
    from queuety.store.streams.reading import Source


@dataclass(frozen=True)
class WorkflowHandle(Streamable, Generic[R_co]):
    """A run that has been written, to look at, wait for or cancel."""

    _app: Queuety = field(repr=False)
    id: int
    duplicate: bool = field(default=False, compare=False)  # its idempotency key was in use
    _id_kind = "run"

    def status(self) -> WorkflowRecord:
        """The run's status, state, steps and budgets now."""
        return self._app.workflow_status(self.id)

    def cancel(self) -> bool:
        """False if the run had completed, or was cancelled already."""
        return self._app.cancel_workflow(self.id)

    def result(self, timeout: Duration | None = None) -> R_co:
        """Wait for the run, and give what its function returned, or else its last state.

        Raises `WorkflowFailed` if it fails or is cancelled, and `ResultTimeout` after `timeout`.
        """
        for pause in self._pauses(timeout):
            time.sleep(pause)
        result: R_co = self._outcome()
        return result

    async def aresult(self, timeout: Duration | None = None) -> R_co:
        """`result`, without blocking the event loop."""
        await sleep_through(self._pauses(timeout))
        result: R_co = await in_thread(self._outcome)
        return result

    astatus = async_twin(status)
    acancel = async_twin(cancel)

    def _stream_store(self) -> Database:
        from queuety.dispatch.fake.dispatcher import FIRST_ID

        if self.id >= FIRST_ID:
            raise JobStateError("a run dispatched under app.fake() never runs, so it has no stream")
        return self._app._core.store

    def _stream_source(self) -> Source:
        from queuety.workflows.runtime import streams

        return streams.source_of_run(self.id)

    def _not_found(self) -> Exception:
        return WorkflowNotFound(f"there is no workflow run {self.id}")

    def _pauses(self, timeout: Duration | None) -> Iterator[float]:
        from queuety.dispatch.fake.dispatcher import FIRST_ID
        from queuety.store.orchestration import runs

        if self.id >= FIRST_ID:
            raise JobStateError("a run dispatched under app.fake() never runs, so it has no result")
        patience = float("inf") if timeout is None else checks.duration("timeout", timeout)
        started, store = time.monotonic(), self._app._core.store
        while (status := store.read(runs.status, self.id)) in ("running", "waiting", "paused"):
            if (waited := time.monotonic() - started) >= patience:
                raise ResultTimeout(f"run {self.id} is still {status} after {patience:g} s")
            yield poll_pause(waited, patience)

    def _outcome(self) -> Any:
        from queuety.store.orchestration import runs
        from queuety.workflows.runtime import reporting

        run, result = self._app._core.store.read(reporting.ending, self.id)
        if run.status is WorkflowStatus.CANCELLED:
            raise WorkflowFailed(f"run {self.id} was cancelled")
        if run.status is not WorkflowStatus.COMPLETED:  # it may have been retried this instant
            raise WorkflowFailed(f"run {self.id} failed" + (f": {run.error}" if run.error else ""))
        if result is None:
            row = self._app._core.store.read(runs.whole, self.id)
            state = decode_json((row and row.state) or "{}")
            return map_encrypted(state, lambda text: decode_json(self._readable(text)))
        result = self._readable(result)
        try:
            function = find_definition(run.name, ())
        except UnknownHandler:
            return decode_json(result)
        return None if result == "null" else function.result.decode(result)

    def _readable(self, text: str) -> str:
        return readable_result(self._app._core.registry.keyring, text, f"run {self.id}")


def current_workflow() -> WorkflowHandle:
    """The run whose step, compensation or hook is running."""
    if owner := owner_of_current_job("workflow", HOOK_OWNER_KIND):
        return WorkflowHandle(*owner)
    raise JobStateError("current_workflow() works only in a step of a workflow")
