"""Applying the outcomes of a run's steps, turns and children to its history."""

from __future__ import annotations

import msgspec

from queuety.jobs.attempts import Failure
from queuety.jobs.branch_tokens import STEP, TURN
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import JobRow, State
from queuety.workflows.durable.history import CallKind, label_of
from queuety.workflows.durable.runtime import recording
from queuety.workflows.durable.runtime.recording import progress_of
from queuety.workflows.durable.turns import Report, Verdict
from queuety.workflows.prefixes import CALL_PREFIX
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.runtime import status
from queuety.workflows.runtime.run import Phase, RunState
from queuety.workflows.runtime.unit_of_work import NOT_AWAITED, UnitOfWork

_decode_report = msgspec.json.Decoder(Report).decode


def apply_job_change(
    unit: UnitOfWork, run: RunState, change: StateChange, cause: str | None
) -> None:
    """`cause` is why the job did not do its work, if it ended so."""
    token = change.job.branch_token or ""
    was_live = change.job.state <= State.PROCESSING
    is_live = change.state is not None and change.state <= State.PROCESSING
    run.round.pending += is_live - was_live
    if is_live and not was_live:
        _apply_retry(unit, run, change.job)
    elif was_live and not is_live:
        if token == f"{TURN}{run.round.token}":
            _apply_turn(run, change, cause)
        elif token.startswith(STEP) and run.status is not WorkflowStatus.COMPLETED:
            _apply_step(unit, run, _position_of(change.job), change, cause)


def apply_child_ending(unit: UnitOfWork, run: RunState, child: RunState) -> None:
    if not child.has_ended or run.status is WorkflowStatus.COMPLETED:
        return
    position, label = child.progress.awaited_by - 1, label_of(CallKind.CHILD, child.row.name)
    if child.status is WorkflowStatus.COMPLETED:
        recording.add_result(unit, run, position, label, recording.result_of(unit.tx, child))
    elif not _is_being_cancelled(run):
        raised = progress_of(child).raised if child.status is WorkflowStatus.FAILED else None
        failure = Failure(*raised or ("WorkflowFailed", status.describe_ending(child)))
        recording.add_failure(unit, run, position, label, failure, child_id=child.id)


def _apply_turn(run: RunState, change: StateChange, cause: str | None) -> None:
    run.round.token = 0
    if cause:
        run.round.job_id = change.job.id
        run.report = Report(Verdict.BROKE, failure=failure_of(change, cause))
        return
    run.report = _decode_report(change.result or "")
    if not run.round.pending:
        progress_of(run).jobs_above = change.job.id


def _apply_step(
    unit: UnitOfWork, run: RunState, position: int, change: StateChange, cause: str | None
) -> None:
    job = change.job
    label = label_of(CallKind.STEP, job.handler.removeprefix(CALL_PREFIX))
    if not cause:
        recording.add_result(unit, run, position, label, change.result or "null", job.id)
    elif _is_being_cancelled(run) or change.note == NOT_AWAITED:
        return
    elif run.progress.phase is Phase.DRAINING and change.state is State.CANCELLED:
        recording.retract(run, position, keeps_call=False)  # the run's failure stopped it
    else:
        failure = failure_of(change, cause)
        recording.add_failure(unit, run, position, label, failure, job_id=job.id)


def is_awaited(run: RunState, job: JobRow) -> bool:
    """Whether it is a step that has failed, and the function has not gone on from that."""
    durable = progress_of(run)
    failure = durable.failures.get(_position_of(job))
    return failure is not None and failure.job_id == job.id and not durable.is_over


def retries_run(run: RunState, job: JobRow) -> bool:
    """Whether retrying this job by hand retries its run."""
    return run.can_be_retried and (job.id == run.round.job_id or is_awaited(run, job))


def _apply_retry(unit: UnitOfWork, run: RunState, job: JobRow) -> None:
    goes_on = retries_run(run, job)  # before the failure is retracted
    if is_awaited(run, job):
        recording.retract(run, _position_of(job), keeps_call=True)
        progress_of(run).jobs_above = 0
    else:
        unit.stray_jobs.append(job.id)
    if goes_on:
        status.retry(unit, run)


def _position_of(job: JobRow) -> int:
    token = job.branch_token or ""
    return int(token.removeprefix(STEP)) if token.startswith(STEP) else -1


def _is_being_cancelled(run: RunState) -> bool:
    return run.status is WorkflowStatus.CANCELLED and run.progress.phase is Phase.DRAINING


def failure_of(change: StateChange, cause: str) -> Failure:
    kind = "ResultNotStored" if change.state is State.COMPLETED else "JobFailed"
    return change.failure or Failure(kind, cause)
