"""Failures in a durable run: which are final, which end the run, and which a retry takes back."""

from __future__ import annotations

from queuety.jobs.attempts import MAX_MESSAGE_LENGTH, storable
from queuety.store.orchestration import run_jobs
from queuety.workflows.durable.runtime import calls, recording
from queuety.workflows.durable.runtime.recording import progress_of
from queuety.workflows.durable.turns import Report, Verdict
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.runtime import status
from queuety.workflows.runtime.run import Phase, RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork


def accept(unit: UnitOfWork, run: RunState, length: int) -> None:
    """The function has acted on this much of its history, so the failures in it are final."""
    durable = progress_of(run)
    positions = [at for at, failure in durable.failures.items() if failure.number < length]
    if not (caught := [durable.failures.pop(position) for position in positions]):
        return
    run_jobs.mark_caught(unit.tx, [failure.job_id for failure in caught if failure.job_id])
    for child in unit.relatives([failure.child_id for failure in caught if failure.child_id]):
        if child.can_be_retried:
            _make_final(unit, child)


def stop(unit: UnitOfWork, run: RunState, report: Report) -> None:
    """The function raised or diverged, or its turn could not be run."""
    assert report.failure
    durable, failure = progress_of(run), report.failure
    cause = f"{failure.type}: {failure.message}"
    durable.step, durable.stopped_at, durable.has_news = report.step, report.position, True
    if report.verdict is Verdict.RAISED:
        durable.raised = failure.type, failure.message
        blamed = durable.failures.get(-1 if report.position is None else report.position)
        run.round.job_id = (blamed.job_id or None) if blamed else None
        accept(unit, run, report.accepted)
        if failure.traceback and failure.type != "RunCancelled":
            unit.note(run, "raised", failure.traceback)
    if run.progress.phase is Phase.UNDOING:
        _stop_undoing(unit, run, report, cause)
    elif report.verdict is Verdict.DIVERGED:
        run.status, run.progress.error = WorkflowStatus.PAUSED, failure.message
        durable.is_stuck = True
        unit.note(run, "paused", failure.message, step=report.step)
    else:
        if report.is_final:
            calls.stop(unit, run, report.dropped)
            _make_final(unit, run)
        status.fail(unit, run, cause)


def take_back(unit: UnitOfWork, run: RunState) -> None:
    """For a retry. A failed step is made anew, and a failed child goes on from where it stopped."""
    durable = progress_of(run)
    earlier = {at: one for at, one in durable.failures.items() if one.number < durable.retried_at}
    child_ids = [failure.child_id for failure in earlier.values() if failure.child_id]
    children = {child.id: child for child in unit.relatives(child_ids)}
    for position, failure in earlier.items():
        if (child := children.get(failure.child_id)) and child.can_be_retried:
            status.retry(unit, child)
        goes_on = bool(child and (not child.has_ended or child.status is WorkflowStatus.COMPLETED))
        recording.retract(run, position, keeps_call=goes_on)
    job_ids = [failure.job_id for failure in earlier.values()] + [run.round.job_id or 0]
    failed_again = {failure.job_id for failure in durable.failures.values()}
    unit.cancel_some_jobs(run, {*job_ids} - failed_again - {0}, "its workflow was retried")
    run.round.job_id = durable.raised = None


def _stop_undoing(unit: UnitOfWork, run: RunState, report: Report, cause: str) -> None:
    durable = progress_of(run)
    durable.is_over, durable.is_stuck = True, report.verdict is not Verdict.RAISED
    if not durable.is_stuck:
        calls.stop(unit, run, report.dropped)
        accept(unit, run, durable.length)
    if not cause.startswith("RunCancelled:"):
        run.progress.error = storable(f"its undoing failed: {cause}", MAX_MESSAGE_LENGTH)
        unit.note(run, "compensation_failed", cause, step=report.step)


def _make_final(unit: UnitOfWork, run: RunState) -> None:
    durable = progress_of(run)
    durable.is_over = True
    calls.stop_children(unit, run)
    accept(unit, run, durable.length)
    unit.touch(run)
