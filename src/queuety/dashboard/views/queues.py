"""How the whole system is doing."""

from __future__ import annotations

from starlette.exceptions import HTTPException
from starlette.responses import Response

from queuety.dashboard.charts import charts
from queuety.dashboard.visit import Visit

COUNT_UP_TO = 10_000
MOST_LIMITS = 200
WINDOWS = {15: "15 min", 60: "1 h", 360: "6 h", 1440: "24 h"}


def overview(visit: Visit) -> Response:
    minutes, app = _minutes(visit), visit.app
    return visit.show(
        "overview",
        queues=app.queues(statuses=["processing", "buried"], count_up_to=COUNT_UP_TO),
        workers=[worker for worker in app.workers() if worker.alive],
        charts=charts(app.activity(minutes)),
        cap=COUNT_UP_TO,
        minutes=minutes,
        windows=WINDOWS,
    )


def metrics(visit: Visit) -> Response:
    minutes = _minutes(visit)
    return visit.show(
        "metrics", handlers=visit.app.metrics(minutes), minutes=minutes, windows=WINDOWS
    )


def workers(visit: Visit) -> Response:
    return visit.show("workers", workers=visit.app.workers())


def limits(visit: Visit) -> Response:
    found = visit.app.limits(MOST_LIMITS, count_up_to=COUNT_UP_TO)
    found.sort(key=lambda limit: -limit.waiting)
    return visit.show("limits", limits=found, cap=COUNT_UP_TO, most=MOST_LIMITS)


def pause(visit: Visit) -> Response:
    visit.app.pause(queue := visit.posted("queue"))
    return visit.redirect("/", f"Paused {queue}. Jobs that are running will finish.")


def resume(visit: Visit) -> Response:
    visit.app.resume(queue := visit.posted("queue"))
    return visit.redirect("/", f"Resumed {queue}.")


def _minutes(visit: Visit) -> int:
    choices = [str(minutes) for minutes in WINDOWS]
    if (text := visit.query("minutes") or "60") not in choices:
        raise HTTPException(400, f"minutes must be one of {', '.join(choices)}")
    return int(text)
