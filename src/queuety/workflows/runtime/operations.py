"""Starting, pausing, cancelling and retrying runs on request."""

from __future__ import annotations

from typing import Any

from queuety.errors import WorkflowStateError
from queuety.store.cluster import releases
from queuety.store.db.transaction import Transaction
from queuety.store.orchestration import runs
from queuety.workflows.plan import Plan
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.runtime import correction, guards, status
from queuety.workflows.runtime.engine import working_on_runs
from queuety.workflows.runtime.run import RunState


def start(tx: Transaction, plan: Plan, state: str, key_digest: str | None) -> tuple[int, bool]:
    """Gives the run's id, and whether that is an earlier run with the same key."""
    guards.check(tx, plan)
    if key_digest and (earlier := runs.reserve_key(tx, key_digest)):
        return earlier, True
    with working_on_runs(tx) as unit:
        return unit.start(plan, state, key_digest).id, False


def pause(tx: Transaction, run_id: int) -> None:
    with working_on_runs(tx) as unit:
        run = unit.open_one(run_id)
        if run.has_ended:
            raise _wrong_status(run, "only a run that has not ended can be paused")
        if run.is_active:
            run.status = WorkflowStatus.PAUSED
            unit.note(run, "paused", step=run.step_name)
            unit.touch(run)


def resume(tx: Transaction, run_id: int) -> None:
    with working_on_runs(tx) as unit:
        run = unit.open_one(run_id)
        durable = run.progress.durable
        if is_stuck := bool(durable and durable.is_stuck):
            assert durable
            durable.is_stuck = durable.is_over = False
            run.progress.error = None
        if run.has_ended and not is_stuck:
            raise _wrong_status(run, "only a paused run can be resumed")
        if not run.is_active:
            run.status = run.status if run.has_ended else WorkflowStatus.RUNNING
            unit.note(run, "resumed", step=run.step_name)
            unit.touch(run)


def cancel(tx: Transaction, run_id: int) -> bool:
    with working_on_runs(tx) as unit:
        return status.cancel(unit, understood(unit.open_one(run_id)))


def retry(tx: Transaction, run_id: int, budgets: dict[str, int], changes: dict[str, Any]) -> None:
    with working_on_runs(tx) as unit:
        run = understood(unit.open_one(run_id))
        if run.status is not WorkflowStatus.FAILED:
            raise _wrong_status(run, "only a failed run can be retried")
        if run.progress.durable and not run.can_be_retried:
            raise _wrong_status(run, "the failure was caught before it escaped, so fork the run")
        if not run.can_be_retried:
            raise _wrong_status(run, "its compensations have undone its steps, so start a new run")
        run.progress.raised_budgets |= budgets
        if changes:
            correction.apply(unit, run, changes)
        status.retry(unit, run)


def understood(run: RunState) -> RunState:
    if run.unknown:
        raise releases.refusal(f"run {run.id}", run.unknown)
    return run


def _wrong_status(run: RunState, rule: str) -> WorkflowStateError:
    return WorkflowStateError(f"run {run.id} is {run.status}: {rule}")
