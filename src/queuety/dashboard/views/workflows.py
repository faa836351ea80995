"""Workflow runs."""

from __future__ import annotations

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response

from queuety import WorkflowStatus
from queuety.dashboard.visit import Visit

PAGE = 50
MOST_EVENTS = 50


def listing(visit: Visit) -> Response:
    status = (visit.query("status") or "").lower() or None
    found = visit.app.workflows(status, PAGE + 1, before=visit.query_id("before"))
    return visit.show(
        "workflows",
        runs=found[:PAGE],
        has_more=len(found) > PAGE,
        status=status,
        statuses=list(WorkflowStatus),
    )


def detail(visit: Visit) -> Response:
    run = visit.app.workflow_status(visit.id)
    events = visit.app.workflow_timeline(visit.id, MOST_EVENTS)
    return visit.show("workflow", run=run, events=events, most=MOST_EVENTS)


def signal(visit: Visit) -> Response:
    try:
        data = msgspec.json.decode(visit.form.get("data", "").strip() or "null")
    except (msgspec.DecodeError, RecursionError) as error:
        advice = 'such as {"by": "editor"}, or be left empty'
        raise HTTPException(400, f"the signal's data must be JSON, {advice} ({error})") from None
    visit.app.signal(visit.id, name := visit.posted("name"), data)
    return _back(visit, f"Sent the signal {name}.")


def pause(visit: Visit) -> Response:
    visit.app.pause_workflow(visit.id)
    return _back(visit, "Paused the run. The jobs of its current step will finish.")


def resume(visit: Visit) -> Response:
    visit.app.resume_workflow(visit.id)
    return _back(visit, "Resumed the run.")


def retry(visit: Visit) -> Response:
    visit.app.retry_workflow(visit.id)
    return _back(visit, "The run goes on from the step that failed.")


def cancel(visit: Visit) -> Response:
    did_cancel = visit.app.cancel_workflow(visit.id)
    return _back(visit, "Cancelled the run." if did_cancel else "The run had already ended.")


def _back(visit: Visit, notice: str) -> Response:
    return visit.redirect(f"/workflows/{visit.id}", notice)
