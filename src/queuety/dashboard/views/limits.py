"""What holds jobs back: limits, holds, sequences and the turns of fair keys."""

from __future__ import annotations

from starlette.responses import Response

from queuety.dashboard.visit import Done, Visit
from queuety.jobs.selection import text_to_find

PAGE = 50
LAST_PAGE = 10_000


def listing(visit: Visit) -> Response:
    store, search = visit.app._core.store, text_to_find("the search", visit.query("q") or "")
    number = min(visit.query_id("page") or 1, LAST_PAGE)
    found = store.busiest_limits(search, (number - 1) * PAGE, PAGE + 1)
    return visit.show(
        "limits",
        limits=found[:PAGE],
        has_more=len(found) > PAGE,
        number=number,
        search=search,
        sequences=store.held_sequences(PAGE) if number == 1 and not search else [],
    )


def fairness(visit: Visit) -> Response:
    return visit.show("fairness", backlogs=visit.app._core.store.fair_backlogs(PAGE), most=PAGE)


def release(visit: Visit) -> Done:
    key = visit.posted("key")
    if visit.app.release_hold(key):
        return Done(visit.back("/limits"), f"Released the hold on {key}.")
    return Done(visit.back("/limits"), f"The hold on {key} had already ended.", "warn")
