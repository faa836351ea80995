"""Undoing a run's steps, last first and one at a time."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import msgspec

from queuety.store import run_parts
from queuety.workflows.desk import Desk
from queuety.workflows.kinds import BEHAVIOURS
from queuety.workflows.kinds.base import new_token
from queuety.workflows.kinds.jobs import JobStep, job_for, state_if_small
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.run import Phase, Round, Run, RunFailure

UNDO = "undo-"


def owe(desk: Desk, run: Run, output: dict[str, Any]) -> None:
    """Keep what the current step returned: a later step, or pass of a loop, may overwrite it."""
    if run.step.undo:
        text = msgspec.json.encode(output).decode()
        run_parts.push_undo(desk.tx, run.id, run.progress.position, text)


def carry_on(desk: Desk, run: Run) -> None:
    """Start the next compensation of a run that has ended, once its jobs and children are still."""
    if _is_to_be_undone(run) and not (run.round.pending or run.progress.undoing_children):
        _start_next(desk, run)
    if run.progress.holds_up_parent and run.is_settled:
        run.progress.holds_up_parent = False
        for parent in desk.relatives([run.row.parent_id or 0]):
            parent.progress.undoing_children -= 1
            desk.touch(parent)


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


def _start_next(desk: Desk, run: Run) -> None:
    if run.progress.phase is Phase.DRAINING and run.round.done and run.step.undo:
        _include_halted_step(desk, run)
    if owed := run_parts.pop_undo(desk.tx, run.id):
        position, output = owed
        undo = run.plan.steps[position].undo
        assert undo
        desk.drop_outputs(run)
        run.progress.phase, run.progress.round = Phase.UNDOING, Round(new_token(), pending=1)
        payload = {"output": msgspec.Raw(output), **state_if_small(run)}
        run.new_jobs.append(job_for(run, undo, f"{UNDO}{position}", **payload))


def _include_halted_step(desk: Desk, run: Run) -> None:
    """Some of its work was done, so it is undone too, with the outputs that there are."""
    behaviour = BEHAVIOURS[run.step.kind](desk, run)
    output = behaviour.gather().changes if isinstance(behaviour, JobStep) else {}
    owe(desk, run, output)
    with suppress(RunFailure):  # it may be what did not fit
        desk.merge(run, output)
