"""Reading runs for people."""

from __future__ import annotations

from typing import Any

from queuety.errors import WorkflowNotFound
from queuety.jobs.payloads import decode_json
from queuety.store import run_parts, runs
from queuety.store.reports import moment
from queuety.store.transaction import Transaction
from queuety.workflows.plan import BUDGETS, Kind
from queuety.workflows.records import (
    BudgetUsage,
    WorkflowEvent,
    WorkflowRecord,
    WorkflowStatus,
    WorkflowStep,
    WorkflowSummary,
)
from queuety.workflows.run import Phase, Run

_COUNTED = (Kind.PARALLEL, Kind.FOR_EACH, Kind.WAIT_FOR_WORKFLOWS)


def record(tx: Transaction, run_id: int) -> WorkflowRecord:
    if (row := runs.whole(tx, run_id)) is None:
        raise WorkflowNotFound(f"there is no workflow run {run_id}")
    run = Run(row)
    steps = [_step(run, position) for position in range(len(run.plan.steps))]
    return WorkflowRecord(**_summary(run), state=decode_json(row.state or "{}"), steps=steps)


def newest(
    tx: Transaction, status: str | None, before: int | None, limit: int
) -> list[WorkflowSummary]:
    return [WorkflowSummary(**_summary(Run(row))) for row in runs.newest(tx, status, before, limit)]


def timeline(tx: Transaction, run_id: int, limit: int) -> list[WorkflowEvent]:
    if not (found := run_parts.latest_events(tx, run_id, limit)):
        raise WorkflowNotFound(f"there is no workflow run {run_id}")
    return [
        WorkflowEvent(id=number, at=moment(at), type=kind, step=step, detail=detail, job_id=job_id)
        for number, at, kind, step, detail, job_id in found
    ]


def _summary(run: Run) -> dict[str, Any]:
    row, is_waiting = run.row, not run.has_ended and run.progress.phase is Phase.WORKING
    return {
        "id": run.id,
        "name": row.name,
        "status": run.status,
        "current_step": run.step_name,
        "budget": {budget: BudgetUsage(run.used(budget), run.limit(budget)) for budget in BUDGETS},
        "error": run.progress.error,
        "signal": (run.step.signal or None) if is_waiting else None,
        "waiting_for": _waiting_for(run),
        "parent_id": row.parent_id,
        "created_at": moment(row.created_at),
        "finished_at": None if row.finished_at is None else moment(row.finished_at),
    }


def _waiting_for(run: Run) -> str | None:
    round, phase = run.round, run.progress.phase
    if run.status is WorkflowStatus.PAUSED:
        return "resume_workflow"
    if run.progress.undoing_children:
        return "its children to stop and be compensated"
    if phase is not Phase.WORKING:
        owed = "its compensations" if phase is Phase.UNDOING else "its jobs to stop"
        return owed if round.pending else None
    time = f"{moment(round.wake_at or 0):%Y-%m-%d %H:%M:%S} UTC"
    match run.step.kind:
        case Kind.DELAY:
            return f"its delay to end at {time}"
        case Kind.WAIT_FOR_SIGNAL:
            return f"the signal {run.step.signal!r}" + (f", until {time}" if round.wake_at else "")
        case Kind.RUN_WORKFLOW:
            return f"its child, run {round.child}"
        case Kind.WAIT_FOR_WORKFLOWS:
            return f"{run.needed - round.done} more of its {round.total} children"
    return None


def _step(run: Run, position: int) -> WorkflowStep:
    step, progress = run.plan.steps[position], run.progress
    is_current = position == progress.position
    if position in progress.compensated:
        status = "compensated"
    elif is_current:
        status = run.status.value
    else:
        status = "completed" if position in progress.completed else "pending"
    is_counted = is_current and step.kind in _COUNTED and run.round.total > 0
    return WorkflowStep(
        name=step.name,
        kind=step.kind.value,
        status=status,
        done=run.round.done if is_counted else None,
        total=run.round.total if is_counted else None,
    )
