"""The changes of a run's status: how it ends, and how a failed one goes on."""

from __future__ import annotations

from queuety.jobs.attempts import MAX_MESSAGE_LENGTH, storable
from queuety.store import runs
from queuety.store.recalls import Reach
from queuety.workflows.desk import Desk
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.run import Phase, Run


def complete(desk: Desk, run: Run) -> None:
    desk.note(run, "completed")
    _change(desk, run, WorkflowStatus.COMPLETED)


def fail(desk: Desk, run: Run, reason: str, reach: Reach = Reach.UNSTARTED) -> None:
    """Unless `reach` takes them in, running branches and children go on, for a retry to keep."""
    place = f"step {run.step_name!r}: " if run.step_name else ""
    run.progress.error = storable(place + reason, MAX_MESSAGE_LENGTH)
    desk.note(run, "failed", run.progress.error, step=run.step_name, job_id=run.round.job_id)
    _halt(run)
    if run.round.pending:
        desk.recall(run, reach, "its workflow failed")
    _change(desk, run, WorkflowStatus.FAILED)
    why = f"its parent, run {run.id}, failed"
    if run.plan.compensates_on_failure:
        _undo_children(desk, run, why)
    elif reach is Reach.RUNNING:
        for child in _children(desk, run):
            if not child.has_ended:
                fail(desk, child, why, reach)


def cancel(desk: Desk, run: Run, why: str | None = None) -> bool:
    if run.has_ended and not run.can_be_retried:
        return False
    desk.note(run, "cancelled", why, step=run.step_name)
    _halt(run)
    desk.recall(run, Reach.BURIED, "its workflow was cancelled")
    _change(desk, run, WorkflowStatus.CANCELLED)
    _undo_children(desk, run, f"its parent, run {run.id}, was cancelled")
    return True


def retry(desk: Desk, run: Run) -> None:
    run.progress.error = None
    run.progress.deadline = run.plan.within and desk.tx.now + run.plan.within
    desk.note(run, "retried", step=run.step_name)
    _change(desk, run, WorkflowStatus.RUNNING)


def describe_ending(child: Run) -> str:
    if child.status is WorkflowStatus.FAILED:
        return f"its child, run {child.id}, failed: {child.progress.error}"
    return f"its child, run {child.id}, was cancelled"


def _halt(run: Run) -> None:
    if run.progress.phase is Phase.WORKING:
        run.progress.phase = Phase.DRAINING
        run.round.pending -= len(run.new_jobs)
        run.new_jobs.clear()
        if not run.step.work:  # only jobs drain; children are counted afresh by a retry
            run.round.token = run.round.pending = 0


def _children(desk: Desk, run: Run) -> list[Run]:
    has_any = run.used("started_workflows")
    return desk.relatives(runs.unsettled_children(desk.tx, run.id)) if has_any else []


def _undo_children(desk: Desk, run: Run, why: str) -> None:
    """They began after the run's earlier steps, so their compensations come first."""
    for child in _children(desk, run):
        cancel(desk, child, why)
        if not child.progress.holds_up_parent:
            child.progress.holds_up_parent = True
            run.progress.undoing_children += 1
            desk.touch(child)


def _change(desk: Desk, run: Run, status: WorkflowStatus) -> None:
    had_ended, run.status = run.has_ended, status
    desk.touch(run)
    if not (run.progress.awaited_by and run.row.parent_id):
        return
    for parent in desk.relatives([run.row.parent_id]):
        if parent.round.token == run.progress.awaited_by:
            parent.round.pending += had_ended - run.has_ended
            if status is WorkflowStatus.COMPLETED:
                parent.round.done += 1
            elif run.has_ended:
                parent.round.cause = describe_ending(run)
            desk.touch(parent)
