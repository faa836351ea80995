"""Finding jobs, and acting on one."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress

from starlette.responses import Response

from queuety import JobNotFound, JobStatus
from queuety.app.bulk import STATUSES
from queuety.dashboard import job_filter
from queuety.dashboard.views import bulk, streams
from queuety.dashboard.views.workers import is_silent
from queuety.dashboard.visit import Done, Visit, parse_id
from queuety.dashboard.wording import counted
from queuety.workflows.runtime import retry_obstacles

PAGE = 50
COUNT_UP_TO = 1000
MOST_GROUPS = 200
MOST_RELATIVES = 50


def listing(visit: Visit) -> Response:
    app, given = visit.app, job_filter.given_in(visit.request.query_params)
    store, selection = app._core.store, job_filter.selection_of(given)
    page = store.page(selection, visit.query("cursor"), PAGE)
    counts, cap = {status.value: 0 for status in JobStatus}, None
    if has_tab_counts := given.keys() <= {"status", "queue"}:
        counts, cap = _counts_by_status(visit, selection.queue)
        shown = [counts[status] for status in selection.status or counts]
        count, is_exact = sum(shown), cap not in shown
    elif visit.query("count"):
        count, is_exact = store.count_jobs(selection), True
    else:
        count, is_exact = store.count_briefly(selection)
    wanted_id = job_filter.id_in(given.get("q", ""))
    return visit.show(
        "jobs",
        page=page,
        errors=store.last_errors([job.id for job in page.jobs]),
        by_id=store.summaries([wanted_id]) if wanted_id else [],
        is_searching=page.cursor is not None and len(page.jobs) < PAGE,
        filters=given,
        labels=job_filter.LABELS,
        counts=counts,
        has_tab_counts=has_tab_counts,
        cap=cap,
        count=count,
        is_exact=is_exact,
        actions=[
            action
            for action, verb in bulk.VERBS.items()
            if not selection.status or selection.status <= set(STATUSES[verb])
        ],
        queues=[found.name for found in app.queues(statuses=[], count_up_to=1)],
    )


def find(visit: Visit) -> Response:
    text = visit.query("id") or ""
    if text and job_filter.id_in(text) is None:
        return visit.answer(Done(visit.path("/jobs", q=text)))
    return visit.answer(Done(f"/jobs/{job_filter.id_in(text) or parse_id(text)}"))


def detail(visit: Visit) -> Response:
    app = visit.app
    job, details = app.job(visit.id), app._core.store.job_details(visit.id)
    workers = app.workers() if job.worker_id else []
    worker = next((each for each in workers if each.id == job.worker_id), None)
    return visit.show(
        "job",
        job=job,
        details=details,
        retry_obstacle=retry_obstacles.of(app._core.store, [job.id]).get(job.id),
        worker=worker,
        is_worker_silent=bool(job.worker_id) and (worker is None or is_silent(visit, worker)),
        stream=streams.of_job(visit, job),
        relatives=app.relatives(visit.id, MOST_RELATIVES),
        most=MOST_RELATIVES,
    )


def buried(visit: Visit) -> Response:
    groups = visit.app.buried_groups(MOST_GROUPS, by_message=True)
    pattern_of = visit.app._core.store.pattern_of
    return visit.show("buried", groups=groups, pattern_of=pattern_of, most=MOST_GROUPS)


def retry(visit: Visit) -> Done:
    visit.app.retry(visit.id)
    job, here = visit.app.job(visit.id), f"/jobs/{visit.id}"
    if job.status is JobStatus.CANCELLED:
        return Done(here, f"Job {job.id} will not run: {job.note}.", "warn")
    return Done(here, f"Job {job.id} will run again.")


def run_now(visit: Visit) -> Done:
    visit.app.run_now(visit.id)
    return Done(f"/jobs/{visit.id}", f"Job {visit.id} is due now.")


def cancel(visit: Visit) -> Done:
    here = f"/jobs/{visit.id}"
    if not visit.app.cancel(visit.id):
        return Done(here, f"Job {visit.id} had already ended.", "warn")
    with suppress(JobNotFound):
        if visit.app.get_handle(visit.id).status() is not JobStatus.CANCELLED:
            return Done(here, f"Job {visit.id} was running, and has been asked to stop.")
    return Done(here, f"Cancelled job {visit.id}.")


def delete(visit: Visit) -> Done:
    visit.app.delete(visit.id)
    return Done("/jobs", f"Deleted job {visit.id}.")


# No page has these two forms, which act with no count. They stay for programs that send them.


def retry_group(visit: Visit) -> Done:
    count = visit.app.retry_buried(handler=visit.posted("handler"), error=visit.posted("error"))
    return Done("/buried", f"{counted(count, 'job')} will run again.")


def delete_group(visit: Visit) -> Done:
    count = visit.app.delete_buried(handler=visit.posted("handler"), error=visit.posted("error"))
    return Done("/buried", f"Deleted {counted(count, 'job')}.")


def _counts_by_status(visit: Visit, queue: str | None) -> tuple[dict[str, int], int | None]:
    """With the number at which counting stopped, unless all are true."""
    counts = visit.app.stats(queue, count_up_to=COUNT_UP_TO)
    if COUNT_UP_TO not in counts.values() or not (exact := visit.exact_counts.latest()):
        return counts, COUNT_UP_TO
    totals: Counter[str] = Counter()
    for found in exact.queues.values():
        totals.update(found.counts if queue in (None, found.name) else {})
    return {s: n if n < COUNT_UP_TO else max(n, totals[s]) for s, n in counts.items()}, None
