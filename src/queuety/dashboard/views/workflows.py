"""Workflow runs."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from starlette.responses import Response

from queuety import WorkflowStatus, WorkflowStep
from queuety.dashboard.views import streams
from queuety.dashboard.visit import Done, Visit, parse_id
from queuety.workflows.plan import BUDGETS
from queuety.workflows.runtime import retry_obstacles

PAGE = 50
COUNT_UP_TO = 10_000
MOST_EVENTS = 50
MOST_CALLS = 100
MOST_RELATED = 20


def listing(visit: Visit) -> Response:
    status = (visit.query("status") or "").lower() or None
    name, signal, parent = visit.query("name"), visit.query("signal"), visit.query_id("parent")
    found = visit.app.workflows(
        status, PAGE + 1, before=visit.query_id("before"), name=name, signal=signal, parent=parent
    )
    is_filtered = bool(name or signal or parent)
    return visit.show(
        "workflows",
        runs=found[:PAGE],
        has_more=len(found) > PAGE,
        filters={"status": status, "name": name, "signal": signal, "parent": parent},
        statuses=list(WorkflowStatus),
        counts={} if is_filtered else visit.app._core.store.run_counts(WorkflowStatus, COUNT_UP_TO),
        cap=COUNT_UP_TO,
    )


def detail(visit: Visit, mistake: str | None = None) -> Response:
    """`mistake` is what is wrong with the signal that the visit has sent."""
    app = visit.app
    run = app.workflow_status(visit.id)
    steps = run.steps[-MOST_CALLS:] if run.is_durable else run.steps
    failed = app.browse("buried", limit=MOST_RELATED, workflow=run).jobs
    has_failed = run.status is WorkflowStatus.FAILED
    spans, seconds = _spans(steps, run.finished_at or visit.now)
    return visit.show(
        "workflow",
        400 if mistake else 200,
        run=run,
        can_be_retried=has_failed and retry_obstacles.run_can_be_retried(app._core.store, run.id),
        steps=steps,
        spans=spans,
        seconds=seconds,
        events=app.workflow_timeline(visit.id, MOST_EVENTS),
        most=MOST_EVENTS,
        children=app.workflows(limit=MOST_RELATED, parent=run),
        failed=failed,
        errors=app._core.store.last_errors([job.id for job in failed]),
        most_related=MOST_RELATED,
        stream=streams.of_run(visit, run.id),
        mistake=mistake,
    )


def signal(visit: Visit) -> Done | Response:
    try:
        data = msgspec.json.decode(visit.form.get("data", "").strip() or "null")
    except (msgspec.DecodeError, RecursionError) as error:
        advice = 'such as {"by": "editor"}, or be left empty'
        return detail(visit, f"Nothing was sent: the data must be JSON, {advice} ({error})")
    visit.app.signal(visit.id, name := visit.posted("name"), data, wait=visit.form.get("wait"))
    return _back(visit, f"Sent the signal {name}.")


def pause(visit: Visit) -> Done:
    visit.app.pause_workflow(visit.id)
    return _back(visit, "Paused the run. The jobs of its current step will finish.")


def resume(visit: Visit) -> Done:
    visit.app.resume_workflow(visit.id)
    return _back(visit, "Resumed the run.")


def retry(visit: Visit) -> Done:
    typed = {name: visit.form.get(f"max_{name}", "").strip().replace(",", "") for name in BUDGETS}
    budgets: dict[str, Any] = {f"max_{name}": parse_id(n) for name, n in typed.items() if n}
    visit.app.retry_workflow(visit.id, **budgets)
    run = visit.app.workflow_status(visit.id)
    if run.status is WorkflowStatus.FAILED:
        return _back(visit, f"The run has failed again: {run.error}", "warn")
    return _back(visit, "The run goes on from the step that failed.")


def fork(visit: Visit) -> Done:
    position = visit.form.get("from_step")
    new = visit.app.fork_workflow(visit.id, parse_id(position) if position else None)
    return Done(f"/workflows/{new.id}", f"Forked from run {visit.id}.")


def cancel(visit: Visit) -> Done:
    if visit.app.cancel_workflow(visit.id):
        return _back(visit, "Cancelled the run.")
    return _back(visit, "The run had already ended.", "warn")


def _back(visit: Visit, notice: str, tone: str = "good") -> Done:
    return Done(f"/workflows/{visit.id}", notice, tone)


def _spans(steps: Sequence[WorkflowStep], end: datetime) -> tuple[list[tuple[float, float]], float]:
    """Each call's start and length in seconds from the first, and the length of them all."""
    times = [(step.started_at, step.finished_at or end) for step in steps if step.started_at]
    first = min((start for start, _ in times), default=end)
    spans = [((a - first).total_seconds(), max((b - a).total_seconds(), 0)) for a, b in times]
    return spans, max((sum(span) for span in spans), default=0)
