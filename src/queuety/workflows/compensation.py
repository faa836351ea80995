"""Undoing a run's steps, last first and one at a time."""

from __future__ import annotations

from contextlib import suppress

from queuety.workflows.desk import Desk
from queuety.workflows.kinds import BEHAVIOURS
from queuety.workflows.kinds.base import new_token
from queuety.workflows.kinds.jobs import JobStep, job_for, state_if_small
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.run import Phase, Round, Run, RunFailure

UNDO = "undo-"


def carry_on(desk: Desk, run: Run) -> None:
    """Start the next compensation of a run that has ended, once its jobs have stopped."""
    progress = run.progress
    if run.round.pending or not _is_to_be_undone(run):
        return
    if progress.phase is Phase.DRAINING and run.round.done and run.step.undo:
        _include_halted_step(desk, run)
    if progress.to_undo:
        position = progress.to_undo.pop()
        undo = run.plan.steps[position].undo
        assert undo
        desk.drop_outputs(run)
        progress.phase, progress.round = Phase.UNDOING, Round(new_token(), pending=1)
        run.new_jobs.append(job_for(run, undo, f"{UNDO}{position}", **state_if_small(run)))


def note_ending(desk: Desk, run: Run, branch: str, job_id: int, cause: str | None) -> None:
    position = int(branch.removeprefix(UNDO))
    step = run.plan.steps[position].name
    desk.note(
        run, "compensation_failed" if cause else "compensated", cause, step=step, job_id=job_id
    )
    if cause:
        complaint = f"the compensation of step {step!r} failed"
        if complaint not in (run.progress.error or ""):
            run.progress.error = "; ".join(filter(None, (run.progress.error, complaint)))
    else:
        run.progress.compensated.add(position)


def _is_to_be_undone(run: Run) -> bool:
    if run.status is WorkflowStatus.FAILED:
        return run.plan.compensates_on_failure
    return run.status is WorkflowStatus.CANCELLED


def _include_halted_step(desk: Desk, run: Run) -> None:
    """Some of its work was done, so it is undone too, with the outputs that there are."""
    behaviour = BEHAVIOURS[run.step.kind](desk, run)
    if isinstance(behaviour, JobStep):
        with suppress(RunFailure):
            desk.merge(run, behaviour.gather().changes)
    run.progress.to_undo.append(run.progress.position)
