"""The workers that are running, and those that were lost."""

from __future__ import annotations

from datetime import UTC, datetime

from starlette.responses import Response

from queuety import WorkerRecord
from queuety.dashboard.visit import Visit

MOST_LOST = 20
SILENT_AFTER = 0.3  # of `stale_timeout`, which is three heartbeats


def listing(visit: Visit) -> Response:
    workers = visit.app.workers()
    return visit.show(
        "workers",
        workers=workers,
        silent={worker.id for worker in workers if is_silent(visit, worker)},
        lost=recently_lost(visit),
    )


def is_silent(visit: Visit, worker: WorkerRecord) -> bool:
    silence = (visit.now - worker.seen_at).total_seconds()
    return not worker.alive or silence > SILENT_AFTER * visit.app._core.settings.stale_timeout


def recently_lost(visit: Visit) -> list[tuple[str, int, datetime]]:
    """Each one's host and pid, and when it was last heard from."""
    found = visit.app._core.store.lost_workers(MOST_LOST)
    return [(each.host, each.pid, datetime.fromtimestamp(each.seen_at, UTC)) for each in found]
