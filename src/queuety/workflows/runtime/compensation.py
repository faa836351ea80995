"""Undoing a run's steps, last first and one at a time."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import msgspec

from queuety.store.orchestration import run_details
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.runtime.kinds import BEHAVIOURS
from queuety.workflows.runtime.kinds.base import new_token
from queuety.workflows.runtime.kinds.jobs import JobStep, job_for, state_if_small
from queuety.workflows.runtime.run import Phase, Round, RunFailure, RunState
from queuety.workflows.runtime.unit_of_work import UnitOfWork

UNDO = "undo-"


def owe(unit: UnitOfWork, run: RunState, output: dict[str, Any]) -> None:
    """Keep what the current step returned: a later step, or pass of a loop, may overwrite it."""
    if run.step.undo:
        text = msgspec.json.encode(output).decode()
        run_details.push_undo(unit.tx, run.id, run.progress.position, text)


def carry_on(unit: UnitOfWork, run: RunState) -> None:
    """Start an ended run's next compensation, once its jobs and children have stopped."""
    if _is_to_be_undone(run) and not (run.round.pending or run.progress.undoing_children):
        _start_next(unit, run)
    if run.progress.holds_up_parent and run.is_settled:
        run.progress.holds_up_parent = False
        for parent in unit.relatives([run.row.parent_id or 0]):
            parent.progress.undoing_children -= 1
            unit.touch(parent)


def note_ending(
    unit: UnitOfWork, run: RunState, branch: str, job_id: int, cause: str | None
) -> None:
    position = int(branch.removeprefix(UNDO))
    step = run.plan.steps[position].name
    unit.note(
        run, "compensation_failed" if cause else "compensated", cause, step=step, job_id=job_id
    )
    complaint = f"the compensation of step {step!r} failed"
    others = [
        part for part in (run.progress.error or "").split("; ") if part not in ("", complaint)
    ]
    run.progress.error = "; ".join([*others, complaint] if cause else others) or None
    if not cause:
        run.progress.compensated.add(position)


def _is_to_be_undone(run: RunState) -> bool:
    if run.progress.durable:
        return False  # its function does that
    if run.status is WorkflowStatus.FAILED:
        return run.plan.compensates_on_failure
    return run.status is WorkflowStatus.CANCELLED


def _start_next(unit: UnitOfWork, run: RunState) -> None:
    if run.progress.phase is Phase.DRAINING and run.round.done and run.step.undo:
        _include_halted_step(unit, run)
    if owed := run_details.pop_undo(unit.tx, run.id):
        position, output = owed
        undo = run.plan.steps[position].undo
        assert undo
        unit.drop_outputs(run)
        run.progress.phase, run.progress.round = Phase.UNDOING, Round(new_token(), pending=1)
        payload = {"output": msgspec.Raw(output), **state_if_small(run)}
        run.new_jobs.append(job_for(run, undo, f"{UNDO}{position}", **payload))


def _include_halted_step(unit: UnitOfWork, run: RunState) -> None:
    """Some of its work was done, so it is undone too, with the outputs that there are."""
    behaviour = BEHAVIOURS[run.step.kind](unit, run)
    output = behaviour.gather().changes if isinstance(behaviour, JobStep) else {}
    owe(unit, run, output)
    with suppress(RunFailure):  # it may be the output that was too large
        unit.merge(run, output)
