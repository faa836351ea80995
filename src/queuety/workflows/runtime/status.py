"""The changes of a run's status: how it ends, and how a failed one goes on."""

from __future__ import annotations

from queuety.events.run_events import RunEvent
from queuety.jobs.attempts import MAX_MESSAGE_LENGTH, storable
from queuety.store.jobs.bulk_cancel import CancelScope
from queuety.store.orchestration import runs
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.runtime.run import Phase, RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork


def complete(unit: UnitOfWork, run: RunState) -> None:
    unit.note(run, "completed")
    _change(unit, run, WorkflowStatus.COMPLETED)


def fail(
    unit: UnitOfWork, run: RunState, reason: str, scope: CancelScope = CancelScope.UNSTARTED
) -> None:
    """Running branches and children outside `scope` go on, so that a retry keeps their work."""
    place = f"step {run.step_name!r}: " if run.step_name else ""
    run.progress.error = storable(place + reason, MAX_MESSAGE_LENGTH)
    unit.note(run, "failed", run.progress.error, step=run.step_name, job_id=run.round.job_id)
    _halt(run)
    if run.round.pending:
        unit.cancel_jobs(run, scope, "its workflow failed")
    _change(unit, run, WorkflowStatus.FAILED)
    why = f"its parent, run {run.id}, failed"
    if run.plan.compensates_on_failure:
        _undo_children(unit, run, why)
    elif scope is CancelScope.RUNNING:
        _fail_children(unit, run, why)


def cancel(unit: UnitOfWork, run: RunState, why: str | None = None) -> bool:
    if run.has_ended and not run.can_be_retried:
        return False
    _cancel(unit, run, why)
    return True


def retry(unit: UnitOfWork, run: RunState) -> None:
    run.progress.error = None
    if durable := run.progress.durable:
        durable.retried_at = durable.length
    run.progress.deadline = run.plan.within and unit.tx.now + run.plan.within
    unit.note(run, "retried", step=run.step_name)
    _change(unit, run, WorkflowStatus.RUNNING)


def describe_ending(child: RunState) -> str:
    if child.status is WorkflowStatus.FAILED:
        return f"its child, run {child.id}, failed: {child.progress.error}"
    return f"its child, run {child.id}, was cancelled"


def _cancel(unit: UnitOfWork, run: RunState, why: str | None) -> None:
    unit.note(run, "cancelled", why, step=run.step_name)
    _halt(run)
    unit.cancel_jobs(run, CancelScope.BURIED, "its workflow was cancelled")
    _change(unit, run, WorkflowStatus.CANCELLED)
    _undo_children(unit, run, f"its parent, run {run.id}, was cancelled")


def _halt(run: RunState) -> None:
    if run.progress.phase is Phase.WORKING:
        run.progress.phase = Phase.DRAINING
        run.round.pending -= len(run.new_jobs)
        if run.progress.durable:
            run.progress.durable.withdraw(run.new_jobs)
            run.round.token = 0
        run.new_jobs.clear()
        if not run.step.work:  # only jobs drain; children are counted afresh by a retry
            run.round.token = run.round.pending = 0


def _children(unit: UnitOfWork, run: RunState) -> list[RunState]:
    """Those that have completed or have more to do, newest first."""
    has_any = run.used("started_workflows")
    return unit.relatives(runs.standing_children(unit.tx, run.id)) if has_any else []


def _fail_children(unit: UnitOfWork, run: RunState, why: str) -> None:
    for child in _children(unit, run):
        if child.status is WorkflowStatus.COMPLETED:
            _fail_children(unit, child, why)  # those that it never waited for may be running
        elif not child.has_ended:
            fail(unit, child, why, CancelScope.RUNNING)


def _has_work_to_undo(unit: UnitOfWork, run: RunState) -> bool:
    return (
        run.status is not WorkflowStatus.COMPLETED
        or any(run.plan.steps[position].undo for position in run.progress.completed)
        or any(_has_work_to_undo(unit, child) for child in _children(unit, run))
    )


def _undo_children(unit: UnitOfWork, run: RunState, why: str) -> None:
    """They began after the run's earlier steps, so their compensations come first."""
    for child in _children(unit, run):
        if not _has_work_to_undo(unit, child):
            continue
        if child.status is WorkflowStatus.COMPLETED:
            _cancel(unit, child, why)
        else:
            cancel(unit, child, why)
        if not child.progress.holds_up_parent:
            child.progress.holds_up_parent = True
            run.progress.undoing_children += 1
            unit.touch(child)


def _announce(unit: UnitOfWork, run: RunState) -> None:
    has_failed = run.status is WorkflowStatus.FAILED
    run.has_failed |= has_failed
    error = run.progress.error if has_failed else None
    event = RunEvent(f"workflow_{run.status}", run.id, run.row.name, run.row.parent_id, error)
    unit.tx.run_events.append(event)


def _change(unit: UnitOfWork, run: RunState, status: WorkflowStatus) -> None:
    had_ended, run.status = run.has_ended, status
    unit.touch(run)
    if run.has_ended:
        _announce(unit, run)
    if not (run.progress.awaited_by and run.row.parent_id):
        return
    for parent in unit.relatives([run.row.parent_id]):
        if parent.progress.durable:
            parent.progress.durable.children += had_ended - run.has_ended
            parent.changed_children += [run] if run.has_ended else []
            unit.touch(parent)
        elif parent.round.token == run.progress.awaited_by:
            parent.round.pending += had_ended - run.has_ended
            if status is WorkflowStatus.COMPLETED:
                parent.round.done += 1
            elif run.has_ended:
                parent.round.cause = describe_ending(run)
            unit.touch(parent)
