"""Schedules and tracked batches."""

from __future__ import annotations

from datetime import timedelta

from starlette.exceptions import HTTPException
from starlette.responses import Response

from queuety import JobStateError
from queuety.dashboard.visit import Done, Visit, parse_id

PAGE = 50
FAILURES_SHOWN = 20
OVERDUE_AFTER = timedelta(seconds=30)


def schedules(visit: Visit) -> Response:
    found = visit.app.schedules()
    last_jobs = visit.app._core.store.summaries([each.last_job_id or 0 for each in found])
    due_by = visit.now - OVERDUE_AFTER
    return visit.show(
        "schedules",
        schedules=found,
        last_jobs={job.id: job for job in last_jobs},
        overdue={each.name for each in found if each.next_run_at and each.next_run_at < due_by},
        failing={row.handler: row.failed for row in visit.app.metrics() if row.failure_rate == 1},
    )


def run_schedule(visit: Visit) -> Done:
    job = visit.app.run_schedule(visit.posted("name"))
    notice = "This job was already there." if job.duplicate else f"Dispatched job {job.id}."
    return Done(f"/jobs/{job.id}", notice)


def pause_schedule(visit: Visit) -> Done:
    visit.app.pause_schedule(name := visit.posted("name"))
    return Done("/schedules", f"Paused {name}.")


def resume_schedule(visit: Visit) -> Done:
    visit.app.resume_schedule(name := visit.posted("name"))
    return Done("/schedules", f"Resumed {name}. The runs that it missed are not made up.")


def batches(visit: Visit) -> Response:
    found = visit.app.batches(PAGE + 1, before=visit.query_id("before"))
    return visit.show("batches", batches=found[:PAGE], has_more=len(found) > PAGE)


def batch(visit: Visit) -> Response:
    if (found := visit.app.find_batch(visit.id)) is None:
        raise HTTPException(404, f"there is no batch {visit.id}")
    failed = visit.app.browse("buried", limit=FAILURES_SHOWN, batch=found).jobs
    errors = visit.app._core.store.last_errors([job.id for job in failed])
    running = 0 if found.finished else visit.app.count_jobs(status="processing", batch=found)
    counts = {
        "pending": max(found.pending - running, 0),  # the record counts both as pending
        "processing": running,
        "completed": found.completed,
        "buried": found.failed,
        "cancelled": found.cancelled,
    }
    return visit.show("batch", batch=found, counts=counts, failed=failed, errors=errors)


def cancel_batch(visit: Visit) -> Done:
    """The form carries the total that its page showed, since members may be added at any time."""
    here, total = f"/batches/{visit.id}", visit.form.get("total")
    most_members = parse_id(total) if total and "added_too" not in visit.form else None
    try:
        if visit.app._cancel_batch(visit.id, most_members):
            return Done(here, "Cancelled the batch.")
    except JobStateError:
        return Done(here, "Nothing was cancelled: jobs were added after you saw the count.", "warn")
    return Done(here, "The batch had already ended.", "warn")
