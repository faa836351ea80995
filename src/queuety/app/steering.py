"""Workflows. What lies behind these methods is imported when first used."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from queuety import checks
from queuety.core import Core
from queuety.jobs.options import HasId
from queuety.jobs.payloads import encode_json
from queuety.owning import owner_id
from queuety.threads import in_thread
from queuety.workflows.builder import Workflow
from queuety.workflows.records import WorkflowEvent, WorkflowRecord, WorkflowStatus, WorkflowSummary

if TYPE_CHECKING:
    from queuety.store.transaction import Transaction

RunRef = int | HasId


class Steering:
    _core: Core

    def workflow(self, name: str) -> Workflow:
        """A workflow to give steps to, and then dispatch."""
        return Workflow(self._core, name)

    def signal(
        self, run_id: RunRef, name: str, data: object = None, *, connection: object = None
    ) -> None:
        """Send JSON data to a run. It is kept until a step waits for a signal of that name."""
        self._signalling(run_id, name, data)(connection)

    async def asignal(
        self, run_id: RunRef, name: str, data: object = None, *, connection: object = None
    ) -> None:
        await self._core.outbox.awaited(connection, self._signalling(run_id, name, data))

    def workflow_status(self, run_id: RunRef) -> WorkflowRecord:
        from queuety.workflows import reporting

        return self._core.store.read(reporting.record, owner_id("a run", run_id))

    async def aworkflow_status(self, run_id: RunRef) -> WorkflowRecord:
        return await in_thread(lambda: self.workflow_status(run_id))

    def workflows(
        self,
        status: WorkflowStatus | str | None = None,
        limit: int = 100,
        *,
        before: RunRef | None = None,
    ) -> list[WorkflowSummary]:
        """The newest runs. For the next page, give the last of them as `before`."""
        from queuety.workflows import reporting

        return self._core.store.read(
            reporting.newest,
            None if status is None else str(checks.choice("status", status, WorkflowStatus)),
            None if before is None else owner_id("before", before),
            checks.count("limit", limit),
        )

    def workflow_timeline(self, run_id: RunRef, limit: int = 1000) -> list[WorkflowEvent]:
        """The run's latest events, oldest first."""
        from queuety.workflows import reporting

        run_id, limit = owner_id("a run", run_id), checks.count("limit", limit)
        return self._core.store.read(reporting.timeline, run_id, limit)

    def pause_workflow(self, run_id: RunRef) -> None:
        """Let the current step's jobs finish, and start no other step."""
        from queuety.workflows import steering

        self._core.store.write(steering.pause, owner_id("a run", run_id))

    def resume_workflow(self, run_id: RunRef) -> None:
        from queuety.workflows import steering

        self._core.store.write(steering.resume, owner_id("a run", run_id))

    def cancel_workflow(self, run_id: RunRef) -> bool:
        """Stop a run and its children, and compensate. False if it was over for good already."""
        from queuety.store.recalls import do_owed
        from queuety.workflows import steering

        cancelled = self._core.store.write(steering.cancel, owner_id("a run", run_id))
        while cancelled and do_owed(self._core.store):
            pass
        return cancelled

    def retry_workflow(
        self,
        run_id: RunRef,
        *,
        max_cost_units: int | None = None,
        max_transitions: int | None = None,
        max_for_each_items: int | None = None,
        max_state_bytes: int | None = None,
        max_started_workflows: int | None = None,
    ) -> None:
        """Go on from the step that failed, with any budget given here in place of the old."""
        from queuety.workflows import planning, steering

        given = {
            "cost_units": max_cost_units,
            "transitions": max_transitions,
            "for_each_items": max_for_each_items,
            "state_bytes": max_state_bytes,
            "started_workflows": max_started_workflows,
        }
        budgets = planning.check_budgets({name: n for name, n in given.items() if n is not None})
        self._core.store.write(steering.retry, owner_id("a run", run_id), budgets)

    def _signalling(self, run_id: RunRef, name: str, data: object) -> Callable[[object], object]:
        number, name = owner_id("a run", run_id), checks.name("a signal's name", name)
        text = encode_json(data, self._core.settings.max_payload_bytes, "data")

        def write(tx: Transaction) -> int:
            from queuety.workflows import steering

            return steering.signal(tx, number, name, text)

        about = {"name": name, "run_id": number, "data": text}
        return lambda joined: self._core.outbox.send_owned("signal", (), joined, write, **about)
