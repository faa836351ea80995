"""Building the public records of runs."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any

from queuety.errors import WorkflowNotFound
from queuety.serialization import decode_shown
from queuety.store.db.transaction import Transaction
from queuety.store.orchestration import run_details, run_search, runs
from queuety.store.orchestration.run_search import RunFilter
from queuety.store.queries import run_obstacles
from queuety.store.queries.job_records import moment
from queuety.workflows.durable.runtime import recording
from queuety.workflows.durable.runtime import reporting as durable
from queuety.workflows.plan import BUDGETS, Kind
from queuety.workflows.records import (
    BudgetUsage,
    WorkflowEvent,
    WorkflowRecord,
    WorkflowStatus,
    WorkflowStep,
    WorkflowSummary,
)
from queuety.workflows.runtime import waits
from queuety.workflows.runtime.run import Phase, RunState
from queuety.workflows.runtime.timeline import detail_and_data

_COUNTED = (Kind.PARALLEL, Kind.FOR_EACH, Kind.WAIT_FOR_WORKFLOWS)


def record(tx: Transaction, run_id: int) -> WorkflowRecord:
    if (row := runs.whole(tx, run_id)) is None:
        raise WorkflowNotFound(f"there is no workflow run {run_id}")
    run = RunState(row)
    state, result = decode_shown(row.state or "{}"), None
    if run.progress.durable is None:
        steps = [_step(run, position) for position in range(len(run.plan.steps))]
    else:
        steps = durable.steps(tx, run)
        if run.status is WorkflowStatus.COMPLETED:
            result = decode_shown(recording.result_of(tx, run))
    [summary] = _summaries(tx, [run])
    return WorkflowRecord(**summary, state=state, steps=steps, result=result)


def ending(tx: Transaction, run_id: int) -> tuple[WorkflowSummary, str | None]:
    """An ended run's summary, with its result if a durable function returned one."""
    if (row := runs.whole(tx, run_id)) is None:
        raise WorkflowNotFound(f"there is no workflow run {run_id}")
    run = RunState(row)
    has_result = run.progress.durable and run.status is WorkflowStatus.COMPLETED
    return WorkflowSummary(**_summary(run)), recording.result_of(tx, run) if has_result else None


def newest(
    tx: Transaction, wanted: RunFilter, before: int | None, limit: int
) -> list[WorkflowSummary]:
    candidates = map(RunState, run_search.candidates(tx, wanted, before, limit))
    found = list(islice((run for run in candidates if _matches(run, wanted)), limit))
    return [WorkflowSummary(**summary) for summary in _summaries(tx, found)]


def timeline(tx: Transaction, run_id: int, limit: int) -> list[WorkflowEvent]:
    if not (found := run_details.latest_events(tx, run_id, limit)):
        raise WorkflowNotFound(f"there is no workflow run {run_id}")
    return [_event(*row) for row in found]


def _event(
    number: int, at: float, kind: str, step: str | None, stored: str | None, job_id: int | None
) -> WorkflowEvent:
    detail, data = detail_and_data(kind, stored)
    return WorkflowEvent(
        id=number, at=moment(at), type=kind, step=step, detail=detail, job_id=job_id, data=data
    )


def _matches(run: RunState, wanted: RunFilter) -> bool:
    if wanted.version not in (None, run.plan.version):
        return False
    return not wanted.signal or any(wanted.signal in wait.signals for wait in waits.open_waits(run))


def _summaries(tx: Transaction, found: Sequence[RunState]) -> list[dict[str, Any]]:
    busy = [run.owner for run in found if run.round.pending and not _is_outdated(run)]
    obstacles = run_obstacles.of_owners(tx, busy)
    return [_summary(run, obstacles.get(run.owner)) for run in found]


def _is_outdated(run: RunState) -> bool:
    """It says already that it needs a worker with newer code."""
    return bool(run.progress.durable and run.progress.durable.outdated_turns)


def _summary(run: RunState, obstacle: str | None = None) -> dict[str, Any]:
    row, open_waits = run.row, waits.open_waits(run)
    signals = tuple(dict.fromkeys(name for wait in open_waits for name in wait.signals))
    return {
        "id": run.id,
        "name": row.name,
        "status": run.status,
        "current_step": run.step_name,
        "budget": {budget: BudgetUsage(run.used(budget), run.limit(budget)) for budget in BUDGETS},
        "error": run.progress.error,
        "signal": signals[0] if signals else None,
        "signals": signals,
        "wait_id": waits.id_of(run.id, open_waits),
        "waiting_for": "; ".join(filter(None, (_waiting_for(run), obstacle))) or None,
        "parent_id": row.parent_id,
        "created_at": moment(row.created_at),
        "finished_at": None if row.finished_at is None else moment(row.finished_at),
        "is_durable": run.progress.durable is not None,
        "version": run.plan.version,
        "tags": dict(run.plan.tags),
    }


def _waiting_for(run: RunState) -> str | None:
    round, phase = run.round, run.progress.phase
    if run.status is WorkflowStatus.PAUSED:
        error = run.progress.error
        return f"a fix and resume_workflow: {error}" if error else "resume_workflow"
    if run.unknown and not run.has_ended:
        return f"a newer worker, which knows {run.unknown}"
    if run.progress.undoing_children:
        return "its children to stop and be compensated"
    if run.progress.durable:
        return durable.waiting_for(run)
    if phase is not Phase.WORKING:
        owed = "its compensations" if phase is Phase.UNDOING else "its jobs to stop"
        return owed if round.pending else None
    time = f"{moment(round.wake_at or 0):%Y-%m-%d %H:%M:%S} UTC"
    match run.step.kind:
        case Kind.DELAY:
            return f"its delay to end at {time}"
        case Kind.WAIT_FOR_SIGNAL:
            names = " or ".join(map(repr, run.step.signals))
            return f"the signal {names}" + (f", until {time}" if round.wake_at else "")
        case Kind.RUN_WORKFLOW:
            return f"its child, run {round.child}"
        case Kind.WAIT_FOR_WORKFLOWS:
            return f"{run.needed - round.done} more of its {round.total} children"
    return None


def _step(run: RunState, position: int) -> WorkflowStep:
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
