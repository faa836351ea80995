"""Workflows. What lies behind these methods is imported when first used."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from queuety.core import Core
from queuety.jobs.ids import HasId, id_of_run
from queuety.serialization import decode_json, encode_json
from queuety.support import checks
from queuety.support.threads import async_twin

if TYPE_CHECKING:
    from queuety.store.db.transaction import Transaction
    from queuety.workflows.definition.builder import Workflow
    from queuety.workflows.handle import WorkflowHandle
    from queuety.workflows.records import (
        WorkflowEvent,
        WorkflowRecord,
        WorkflowStatus,
        WorkflowSummary,
    )

RunRef = int | HasId


class WorkflowMethods:
    _core: Core

    def workflow(self, name: str, *, version: int | None = None) -> Workflow:
        """A workflow to give steps to, and then dispatch. Its runs keep its `version`."""
        from queuety.workflows.definition.builder import Workflow

        return Workflow(self._core, name, version)

    def get_workflow_handle(self, run_id: RunRef) -> WorkflowHandle:
        """The handle of a run that any process dispatched. It may no longer exist."""
        from queuety.workflows.handle import WorkflowHandle

        return WorkflowHandle(self._core.app, id_of_run(run_id))

    def signal(
        self,
        run_id: RunRef,
        name: str,
        data: object = None,
        *,
        key: str | int | None = None,
        wait: str | None = None,
        connection: object = None,
    ) -> None:
        """Send JSON data to a run. It is kept until a step waits for a signal of that name.

        A run gets one signal for each `key`. Given the run's `wait_id` as `wait`, the signal
        answers that wait and no other, or raises `WorkflowStateError`.
        """
        self._signalling(run_id, name, data, key, wait)(connection)

    async def asignal(
        self,
        run_id: RunRef,
        name: str,
        data: object = None,
        *,
        key: str | int | None = None,
        wait: str | None = None,
        connection: object = None,
    ) -> None:
        """`signal`, without blocking the event loop."""
        send = self._signalling(run_id, name, data, key, wait)
        await self._core.dispatcher.awaited(connection, send)

    def workflow_status(self, run_id: RunRef) -> WorkflowRecord:
        """A run's status, state, steps and budgets. Raises `WorkflowNotFound` if there is none."""
        from queuety.workflows.runtime import reporting

        return self._core.store.read(reporting.record, id_of_run(run_id))

    def workflows(
        self,
        status: WorkflowStatus | str | None = None,
        limit: int = 100,
        *,
        before: RunRef | None = None,
        name: str | None = None,
        version: int | None = None,
        signal: str | None = None,
        parent: RunRef | None = None,
        tags: Mapping[str, str | int] | None = None,
    ) -> list[WorkflowSummary]:
        """The newest runs that match every filter. `signal` is one that a run is waiting for.

        For the next page, give the last of them as `before`.
        """
        from queuety.jobs.selection import tags_to_find
        from queuety.store.orchestration.run_search import RunFilter
        from queuety.workflows.records import WorkflowStatus
        from queuety.workflows.runtime import reporting

        wanted = RunFilter(
            None if status is None else str(checks.choice("status", status, WorkflowStatus)),
            None if name is None else checks.name("a workflow's name", name),
            None if version is None else checks.count("version", version, least=0),
            None if signal is None else checks.name("a signal's name", signal),
            None if parent is None else id_of_run(parent),
            () if tags is None else tags_to_find("tags", tags) or (),
        )
        below = None if before is None else id_of_run(before)
        return self._core.store.read(reporting.newest, wanted, below, checks.count("limit", limit))

    def workflow_timeline(self, run_id: RunRef, limit: int = 1000) -> list[WorkflowEvent]:
        """The run's latest events, oldest first."""
        from queuety.workflows.runtime import reporting

        run_id, limit = id_of_run(run_id), checks.count("limit", limit)
        return self._core.store.read(reporting.timeline, run_id, limit)

    def pause_workflow(self, run_id: RunRef) -> None:
        """Let the current step's jobs finish, and start no other step."""
        from queuety.workflows.runtime import operations

        self._core.store.write(operations.pause, id_of_run(run_id))

    def resume_workflow(self, run_id: RunRef) -> None:
        """Let a paused run go on."""
        from queuety.workflows.runtime import operations

        self._core.store.write(operations.resume, id_of_run(run_id))

    def cancel_workflow(self, run_id: RunRef) -> bool:
        """Stop a run and its children, and compensate. False if it was over for good already."""
        from queuety.store.jobs.bulk_cancel import continue_bulk_cancels
        from queuety.workflows.runtime import operations

        cancelled = self._core.store.write(operations.cancel, id_of_run(run_id))
        while cancelled and continue_bulk_cancels(self._core.store):
            pass
        return cancelled

    def retry_workflow(
        self,
        run_id: RunRef,
        *,
        state: dict[str, Any] | None = None,
        max_cost_units: int | None = None,
        max_transitions: int | None = None,
        max_for_each_items: int | None = None,
        max_state_bytes: int | None = None,
        max_started_workflows: int | None = None,
    ) -> None:
        """Go on from the step that failed, with any budget given here in place of the old.

        `state` is merged into the run's state first.
        """
        from queuety.workflows.definition import planner
        from queuety.workflows.definition.starting import encode_state
        from queuety.workflows.runtime import operations

        given = {
            "cost_units": max_cost_units,
            "transitions": max_transitions,
            "for_each_items": max_for_each_items,
            "state_bytes": max_state_bytes,
            "started_workflows": max_started_workflows,
        }
        budgets = planner.check_budgets({name: n for name, n in given.items() if n is not None})
        changes = decode_json(encode_state(self._core, state))
        self._core.store.write(operations.retry, id_of_run(run_id), budgets, changes)

    def fork_workflow(self, run_id: RunRef, from_step: int | str | None = None) -> WorkflowHandle:
        """Start a new run of a durable function, with what an old one recorded before a step.

        Give the step's position or its name. By default it is the one at which the old run stopped.
        """
        from queuety.workflows.durable.runtime.forking import fork

        if from_step is not None and not isinstance(from_step, str):
            from_step = checks.count("from_step", from_step, least=0)
        return self.get_workflow_handle(self._core.store.write(fork, id_of_run(run_id), from_step))

    aworkflow_status = async_twin(workflow_status)
    aworkflows = async_twin(workflows)
    aworkflow_timeline = async_twin(workflow_timeline)
    apause_workflow = async_twin(pause_workflow)
    aresume_workflow = async_twin(resume_workflow)
    acancel_workflow = async_twin(cancel_workflow)
    aretry_workflow = async_twin(retry_workflow)
    afork_workflow = async_twin(fork_workflow)

    def _signalling(
        self, run_id: RunRef, name: str, data: object, key: object, wait: object
    ) -> Callable[[object], object]:
        number, name = id_of_run(run_id), checks.name("a signal's name", name)
        text = encode_json(data, self._core.settings.max_payload_bytes, "data")
        once = None if key is None else checks.key("key", key)
        if not (wait is None or isinstance(wait, str)):
            raise checks.refusal("wait", "the wait_id of a run", wait)
        wait_id = wait and wait.strip()

        def write(tx: Transaction) -> int:
            from queuety.workflows.runtime import signals

            return signals.send(tx, signals.Sending(number, name, text, once, wait_id))

        about = {"name": name, "run_id": number, "data": text, "key": once, "wait": wait_id}
        return lambda joined: self._core.dispatcher.send_owned("signal", (), joined, write, **about)
