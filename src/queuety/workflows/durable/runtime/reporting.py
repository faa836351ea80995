"""What the public records say of a durable function's run."""

from __future__ import annotations

from typing import Any

from queuety.serialization import decode_shown
from queuety.store.db.transaction import Transaction
from queuety.store.queries.job_records import moment
from queuety.workflows.durable import history
from queuety.workflows.durable.progress import Wait
from queuety.workflows.durable.runtime import recording
from queuety.workflows.durable.runtime.recording import progress_of
from queuety.workflows.records import WorkflowStep
from queuety.workflows.runtime.run import Phase, RunState
from queuety.workflows.runtime.waits import id_of, open_waits

MOST_REASONS = 5


def steps(tx: Transaction, run: RunState) -> list[WorkflowStep]:
    found: dict[int, dict[str, Any]] = {}
    waits = {wait.position for wait in progress_of(run).waits}
    wait_ids = {wait.position: id_of(run.id, [wait]) for wait in open_waits(run)}
    now = run.row.created_at
    for entry in recording.read(tx, run).values():
        step = found.get(getattr(entry, "position", -1), {})
        now = getattr(entry, "at", now)
        if isinstance(entry, history.Returned | history.Failed | history.Dropped):
            step.setdefault("finished_at", moment(now))
        match entry:
            case history.Called(position=position, kind=kind):
                is_wait = position in waits or entry.child_id
                status = "waiting" if is_wait else "running"
                found[position] = {"name": entry.label, "kind": kind.value, "status": status}
                found[position] |= {"child_id": entry.child_id or None, "started_at": moment(now)}
                found[position]["wait_id"] = wait_ids.get(position)
            case history.Returned():
                result = decode_shown(str(entry.value, "utf-8"))
                step |= {"status": "completed", "result": result, "job_id": entry.job_id or None}
            case history.Failed() if step.get("status") != "cancelled":
                step |= {"status": "failed", "job_id": entry.job_id or None}
                step["error"] = f"{entry.type}: {entry.message}"
            case history.Dropped():
                step |= {"status": "cancelled", "result": None}
    return [
        WorkflowStep(**step, position=position, done=None, total=None)
        for position, step in sorted(found.items())
    ]


def waiting_for(run: RunState) -> str | None:
    durable = progress_of(run)
    if run.progress.phase is Phase.DRAINING or not run.takes_turns:
        return "its jobs to stop" if run.round.pending else None
    if durable.outdated_turns:
        return f"a worker whose {run.row.name} has version {run.plan.version} or later"
    if run.progress.phase is Phase.UNDOING:
        return "its compensations"
    reasons = [_describe(wait) for wait in durable.waits[:MOST_REASONS]]
    if len(durable.waits) > MOST_REASONS:
        reasons.append(f"{len(durable.waits) - MOST_REASONS} more waits")
    if durable.children:
        is_only = run.used("started_workflows") == 1
        child = f"its child, run {run.round.child}"
        reasons.append(child if is_only else f"{durable.children} of its children")
    return "; ".join(reasons) or None


def _describe(wait: Wait) -> str:
    time = f"{moment(wait.wake_at or 0):%Y-%m-%d %H:%M:%S} UTC"
    if not wait.signals:
        return f"its sleep to end at {time}"
    names = " or ".join(map(repr, wait.signals))
    return f"the signal {names}" + (f", until {time}" if wait.wake_at else "")
