"""Applying the outcomes of steps' jobs to their runs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import msgspec

from queuety.store.db.transaction import Transaction
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import JobRow, State
from queuety.workflows.durable.runtime.outcomes import (
    apply_job_change,
    failure_of,
    is_awaited,
    retries_run,
)
from queuety.workflows.plan import Kind
from queuety.workflows.runtime import compensation, spending, status, timeline
from queuety.workflows.runtime.engine import working_on_runs
from queuety.workflows.runtime.run import Phase, RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork

_FATES = {None: "was deleted", State.CANCELLED: "was cancelled", State.SKIPPED: "was skipped"}


def observe(tx: Transaction, changes: Mapping[int, Sequence[StateChange]]) -> None:
    with working_on_runs(tx) as unit:
        for run in unit.open(changes):
            unit.touch(run)
            spending.count(unit, run, changes[run.id])
            for change in changes[run.id]:
                if change.state is State.PROCESSING:
                    continue
                timeline.note_failed_attempt(unit, run, change)
                if run.progress.durable:
                    apply_job_change(unit, run, change, _cause(change))
                else:
                    _apply_change(unit, run, change)


def would_take_retry(run: RunState, job: JobRow) -> bool:
    """Whether retrying this job by hand would do anything. If not, the run would cancel it."""
    if run.progress.durable:
        return is_awaited(run, job) or retries_run(run, job)
    is_current, branch = _branch_of(run, job)
    is_open = run.can_be_retried or not run.has_ended
    return branch.startswith(compensation.UNDO) or (is_current and is_open)


def _branch_of(run: RunState, job: JobRow) -> tuple[bool, str]:
    """Whether the job is of the run's current round, and which of its branches."""
    token, _, branch = (job.branch_token or "").partition(":")
    return token == str(run.round.token), branch


def _apply_change(unit: UnitOfWork, run: RunState, change: StateChange) -> None:
    is_current, branch = _branch_of(run, change.job)
    was_live = change.job.state <= State.PROCESSING
    is_live = change.state is not None and change.state <= State.PROCESSING
    if is_current:
        run.round.pending += is_live - was_live
    if branch.startswith(compensation.UNDO):
        if was_live and not is_live:
            compensation.note_ending(unit, run, branch, change.job.id, _cause(change))
    elif is_live:
        if is_current and not was_live and run.step.settles:
            _forget_item(unit, run, int(branch))
        if is_current and not was_live and run.can_be_retried:
            status.retry(unit, run)  # retrying a step's job by hand retries its run
        if not is_current or run.has_ended:
            unit.stray_jobs.append(change.job.id)
    elif was_live and is_current:
        _apply_ending(unit, run, int(branch), change)


def _apply_ending(unit: UnitOfWork, run: RunState, branch: int, change: StateChange) -> None:
    round, output = run.round, change.result or "null"
    cause = _cause(change) or _misfit(run, output)
    was_stopped = run.progress.phase is Phase.DRAINING and change.state is State.CANCELLED
    if cause and not was_stopped:
        timeline.note_failed_branch(unit, run, branch, change.job.id, cause)
    if run.step.settles and not was_stopped:
        output, cause = _settled(change, cause), None
    if cause:
        if not run.has_ended:
            round.cause, round.job_id = cause, change.job.id
            if run.progress.phase is Phase.DRAINING and not was_stopped:
                status.fail(unit, run, cause)
    elif round.done < run.needed:
        round.done += 1
        round.job_id = round.job_id or change.job.id
        is_wanted = run.step.kind is not Kind.FOR_EACH or run.step.result_key
        run.outputs[branch] = output if is_wanted else "null"
        round.output_bytes += len(output) if is_wanted else 0


def _settled(change: StateChange, cause: str | None) -> str:
    """An item's entry in the list of a `for_each` whose mode is "settled"."""
    if not cause:
        return f'{{"value":{change.result or "null"},"error":null}}'
    failure = failure_of(change, cause)
    error = {"type": failure.type, "message": timeline.brief(failure.message)}
    return msgspec.json.encode({"value": None, "error": error}).decode()


def _forget_item(unit: UnitOfWork, run: RunState, branch: int) -> None:
    """Its job is being retried by hand, so its error is no longer its outcome."""
    if (output := unit.editable_outputs(run).pop(branch, None)) is not None:
        run.round.done -= 1
        run.round.output_bytes -= len(output) if run.step.result_key else 0


def _cause(change: StateChange) -> str | None:
    """Why the job did not do its work, if it did not."""
    if change.state is State.COMPLETED:
        return change.note
    if change.failure:
        return f"{change.failure.type}: {change.failure.message}"
    fate = f"job {change.job.id} {_FATES.get(change.state, 'was buried')}"
    return f"{fate}: {change.note}" if change.note else fate


def _misfit(run: RunState, output: str) -> str | None:
    if run.step.kind is Kind.FOR_EACH or output == "null" or output.startswith("{"):
        return None
    return f"it must return a dict of keys to merge, or None, not {output[:80]}"
