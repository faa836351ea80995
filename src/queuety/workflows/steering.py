"""What people do to runs."""

from __future__ import annotations

from queuety.errors import WorkflowNotFound, WorkflowStateError
from queuety.store import run_parts, runs
from queuety.store.run_parts import EventRow
from queuety.store.transaction import Transaction
from queuety.workflows import status
from queuety.workflows.engine import advance, working_on_runs
from queuety.workflows.plan import Plan
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.run import Run


def start(tx: Transaction, plan: Plan, state: str, key_digest: str | None) -> tuple[int, bool]:
    """Gives the run's id, and whether that is an earlier run with the same key."""
    if key_digest and (earlier := runs.reserve_key(tx, key_digest)):
        return earlier, True
    with working_on_runs(tx) as desk:
        return desk.start(plan, state, key_digest).id, False


def signal(tx: Transaction, run_id: int, name: str, data: str) -> int:
    if tx.foreign:  # a caller's transaction must not lock the run, so workers tell it later
        _check_can_hear(run_id, runs.status(tx, run_id))
        run_parts.add_signal(tx, run_id, name, data)
        run_parts.add_events(tx, [EventRow(run_id, "signal_received", None, name, None)])
        return run_id
    with working_on_runs(tx) as desk:
        run = desk.open_one(run_id)
        _check_can_hear(run_id, run.status)
        advance(desk, run)  # a timeout that has passed counts, whether a worker has seen it or not
        run_parts.add_signal(tx, run_id, name, data)
        desk.note(run, "signal_received", name)
        desk.touch(run)
    return run_id


def pause(tx: Transaction, run_id: int) -> None:
    with working_on_runs(tx) as desk:
        run = desk.open_one(run_id)
        if run.has_ended:
            raise _wrong_status(run, "only a run that has not ended can be paused")
        if run.is_active:
            run.status = WorkflowStatus.PAUSED
            desk.note(run, "paused", step=run.step_name)
            desk.touch(run)


def resume(tx: Transaction, run_id: int) -> None:
    with working_on_runs(tx) as desk:
        run = desk.open_one(run_id)
        if run.has_ended:
            raise _wrong_status(run, "only a paused run can be resumed")
        if not run.is_active:
            run.status = WorkflowStatus.RUNNING
            desk.note(run, "resumed", step=run.step_name)
            desk.touch(run)


def cancel(tx: Transaction, run_id: int) -> bool:
    with working_on_runs(tx) as desk:
        return status.cancel(desk, desk.open_one(run_id))


def retry(tx: Transaction, run_id: int, budgets: dict[str, int]) -> None:
    with working_on_runs(tx) as desk:
        run = desk.open_one(run_id)
        if run.status is not WorkflowStatus.FAILED:
            raise _wrong_status(run, "only a failed run can be retried")
        if not run.can_be_retried:
            raise _wrong_status(run, "its compensations have undone its steps, so start a new run")
        run.progress.raised_budgets |= budgets
        status.retry(desk, run)


def _check_can_hear(run_id: int, found: str | None) -> None:
    if found is None:
        raise WorkflowNotFound(f"there is no workflow run {run_id}")
    if found in (WorkflowStatus.COMPLETED, WorkflowStatus.CANCELLED):
        raise WorkflowStateError(f"run {run_id} is {found}: it takes no more signals")


def _wrong_status(run: Run, rule: str) -> WorkflowStateError:
    return WorkflowStateError(f"run {run.id} is {run.status}: {rule}")
