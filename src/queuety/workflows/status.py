"""The changes of a run's status: how it ends, and how a failed one goes on."""

from __future__ import annotations

from collections.abc import Iterable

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
    """Branches that are running may finish, so that a retry need not repeat them."""
    place = f"step {run.step_name!r}: " if run.step_name else ""
    run.progress.error = storable(place + reason, MAX_MESSAGE_LENGTH)
    desk.note(run, "failed", run.progress.error, step=run.step_name, job_id=run.round.job_id)
    _halt(run)
    if run.round.pending:
        desk.recall(run, reach, "its workflow failed")
    _change(desk, run, WorkflowStatus.FAILED)
    if run.plan.compensates_on_failure or reach is Reach.RUNNING:
        _cancel_children(desk, run)


def cancel(desk: Desk, run: Run, why: str | None = None) -> bool:
    if run.has_ended and not run.can_be_retried:
        return False
    desk.note(run, "cancelled", why, step=run.step_name)
    _halt(run)
    desk.recall(run, Reach.BURIED, "its workflow was cancelled")
    _change(desk, run, WorkflowStatus.CANCELLED)
    _cancel_children(desk, run)
    return True


def cancel_all(desk: Desk, children: Iterable[Run], why: str) -> None:
    for child in children:
        cancel(desk, child, why)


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
        if not run.step.work:  # only jobs drain; children are counted afresh by a retry
            run.round.token = run.round.pending = 0


def _cancel_children(desk: Desk, run: Run) -> None:
    if run.used("started_workflows"):
        children = desk.relatives(runs.unsettled_children(desk.tx, run.id))
        cancel_all(desk, children, f"its parent, run {run.id}, has {run.status}")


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
