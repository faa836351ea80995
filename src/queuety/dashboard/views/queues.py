"""How the whole system is doing."""

from __future__ import annotations

from datetime import timedelta

from msgspec.structs import replace
from starlette.exceptions import HTTPException
from starlette.responses import Response

from queuety import QueueRecord
from queuety.dashboard.charts import charts
from queuety.dashboard.views.workers import is_silent, recently_lost
from queuety.dashboard.visit import Done, Visit
from queuety.support import checks

COUNT_UP_TO = 10_000
LATE_AFTER = 300
WINDOWS = {15: "15 min", 60: "1 h", 360: "6 h", 1440: "24 h"}
ORDERS = ("count", "failed", "failure_rate", "median", "p95", "mean_wait", "total_seconds")


def overview(visit: Visit) -> Response:
    minutes, app = _minutes(visit), visit.app
    queues = app.queues(statuses=["processing", "buried"], count_up_to=COUNT_UP_TO)
    is_capped = any(COUNT_UP_TO in queue.counts.values() for queue in queues)
    if exact := is_capped and visit.exact_counts.latest():
        queues = [_with_true_counts(one, exact.queues.get(one.name, one)) for one in queues]
    troubled = {queue.name for queue in queues if _is_in_trouble(queue)}
    queues.sort(key=lambda one: -(one.oldest_due_seconds or 0) - 1 if one.name in troubled else 0)
    since = visit.now - timedelta(minutes=minutes)
    return visit.show(
        "overview",
        queues=queues,
        troubled=troubled,
        rates=app._core.store.rates_by_queue(),
        counted_ago=exact.age if exact else None,
        workers=[worker for worker in app.workers() if not is_silent(visit, worker)],
        lost=sum(seen_at > since for _, _, seen_at in recently_lost(visit)),
        charts=charts(app.activity(minutes)),
        cap=None if exact else COUNT_UP_TO,
        minutes=minutes,
        windows=WINDOWS,
    )


def metrics(visit: Visit) -> Response:
    minutes, order = _minutes(visit), checks.choice("sort", visit.query("sort") or "count", ORDERS)
    handlers = sorted(visit.app.metrics(minutes), key=lambda row: -getattr(row, order))
    return visit.show("metrics", handlers=handlers, order=order, minutes=minutes, windows=WINDOWS)


def pause(visit: Visit) -> Done:
    visit.app.pause(queue := visit.posted("queue"))
    return Done(visit.back("/"), f"Paused {queue}. Jobs that are running will finish.")


def resume(visit: Visit) -> Done:
    visit.app.resume(queue := visit.posted("queue"))
    return Done(visit.back("/"), f"Resumed {queue}.")


def _with_true_counts(capped: QueueRecord, exact: QueueRecord) -> QueueRecord:
    def true(seen: int, counted: int) -> int:
        return seen if seen < COUNT_UP_TO else max(seen, counted)

    counts = {status: true(seen, exact.counts[status]) for status, seen in capped.counts.items()}
    return replace(capped, counts=counts, due=true(capped.due, exact.due))


def _is_in_trouble(queue: QueueRecord) -> bool:
    is_late = (queue.oldest_due_seconds or 0) > LATE_AFTER
    return bool(queue.due) and not queue.paused and (is_late or not queue.served)


def _minutes(visit: Visit) -> int:
    choices = [str(minutes) for minutes in WINDOWS]
    if (text := visit.query("minutes") or "60") not in choices:
        raise HTTPException(400, f"minutes must be one of {', '.join(choices)}")
    return int(text)
