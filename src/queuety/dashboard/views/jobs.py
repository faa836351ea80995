"""Finding jobs, and acting on one or on a buried group."""

from __future__ import annotations

from starlette.responses import Response

from queuety.dashboard.visit import Visit, parse_id
from queuety.dashboard.wording import counted

PAGE = 50
COUNT_UP_TO = 1000
BURIALS_GROUPED = 1000
MOST_RELATIVES = 50


def listing(visit: Visit) -> Response:
    app, queue, handler = visit.app, visit.query("queue"), visit.query("handler")
    status = (visit.query("status") or "").lower() or None
    page = app.browse(status, queue, handler, PAGE, cursor=visit.query("cursor"))
    return visit.show(
        "jobs",
        page=page,
        is_searching=page.cursor is not None and len(page.jobs) < PAGE,
        filters={"status": status, "queue": queue, "handler": handler},
        counts=app.stats(queue, count_up_to=COUNT_UP_TO),
        cap=COUNT_UP_TO,
        queues=[found.name for found in app.queues(statuses=[], count_up_to=1)],
        handlers=[found.handler for found in app.metrics(15)],
    )


def find(visit: Visit) -> Response:
    job_id = parse_id((visit.query("id") or "").removeprefix("#").replace(",", ""))
    return visit.redirect(f"/jobs/{job_id}")


def detail(visit: Visit) -> Response:
    job, relatives = visit.app.job(visit.id), visit.app.relatives(visit.id, MOST_RELATIVES)
    return visit.show("job", job=job, relatives=relatives, most=MOST_RELATIVES)


def buried(visit: Visit) -> Response:
    groups = visit.app.buried_groups(BURIALS_GROUPED)
    return visit.show("buried", groups=groups, most=BURIALS_GROUPED)


def retry(visit: Visit) -> Response:
    visit.app.retry(visit.id)
    return visit.redirect(f"/jobs/{visit.id}", f"Job {visit.id} will run again.")


def run_now(visit: Visit) -> Response:
    visit.app.run_now(visit.id)
    return visit.redirect(f"/jobs/{visit.id}", f"Job {visit.id} is due now.")


def cancel(visit: Visit) -> Response:
    did_cancel = visit.app.cancel(visit.id)
    notice = f"Cancelled job {visit.id}." if did_cancel else f"Job {visit.id} had already ended."
    return visit.redirect(f"/jobs/{visit.id}", notice)


def delete(visit: Visit) -> Response:
    visit.app.delete(visit.id)
    return visit.redirect("/jobs", f"Deleted job {visit.id}.")


def retry_group(visit: Visit) -> Response:
    count = visit.app.retry_buried(handler=visit.posted("handler"), error=visit.posted("error"))
    return visit.redirect("/buried", f"{counted(count, 'job')} will run again.")


def delete_group(visit: Visit) -> Response:
    count = visit.app.delete_buried(handler=visit.posted("handler"), error=visit.posted("error"))
    return visit.redirect("/buried", f"Deleted {counted(count, 'job')}.")
