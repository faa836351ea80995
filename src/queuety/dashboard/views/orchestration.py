"""Schedules and tracked batches."""

from __future__ import annotations

from starlette.exceptions import HTTPException
from starlette.responses import Response

from queuety.dashboard.visit import Visit

PAGE = 50


def schedules(visit: Visit) -> Response:
    return visit.show("schedules", schedules=visit.app.schedules())


def run_schedule(visit: Visit) -> Response:
    job = visit.app.run_schedule(visit.posted("name"))
    notice = "This job was already there." if job.duplicate else f"Dispatched job {job.id}."
    return visit.redirect(f"/jobs/{job.id}", notice)


def batches(visit: Visit) -> Response:
    found = visit.app.batches(PAGE + 1, before=visit.query_id("before"))
    return visit.show("batches", batches=found[:PAGE], has_more=len(found) > PAGE)


def batch(visit: Visit) -> Response:
    if (found := visit.app.find_batch(visit.id)) is None:
        raise HTTPException(404, f"there is no batch {visit.id}")
    return visit.show("batch", batch=found)


def cancel_batch(visit: Visit) -> Response:
    did_cancel = visit.app.cancel_batch(visit.id)
    notice = "Cancelled the batch." if did_cancel else "The batch had already ended."
    return visit.redirect(f"/batches/{visit.id}", notice)
