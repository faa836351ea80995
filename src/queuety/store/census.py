"""Reading queues and workers for people."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection

import msgspec
from sqlalchemy import select

from queuety.jobs.records import JobStatus, QueueRecord, WorkerRecord
from queuety.store import controls, counts, lines
from queuety.store import workers as roll
from queuety.store.reports import IS_NOT_HOOK, moment, summaries
from queuety.store.sql import NOW
from queuety.store.states import State
from queuety.store.tables import jobs, workers
from queuety.store.transaction import Transaction

JOBS_LISTED_PER_WORKER = 10

_WORKERS = select(workers, workers.c.expires_at > NOW).order_by(workers.c.started_at)
_HELD = select(jobs.c.started_at, jobs.c.id, jobs.c.worker_id).where(
    jobs.c.state == State.PROCESSING, IS_NOT_HOOK
)


def queues(
    tx: Transaction, statuses: Collection[JobStatus] = tuple(JobStatus), most: int | None = None
) -> list[QueueRecord]:
    totals = counts.exact(tx) if most is None else counts.capped(tx, statuses, most)
    paused, served = controls.read(tx).paused, roll.served_queues(tx)
    found = []
    for name in sorted(totals.keys() | paused):
        by_state = totals.get(name, Counter())
        due, oldest = counts.due(tx, name, by_state, most)
        found.append(
            QueueRecord(
                name=name,
                counts=counts.by_status([by_state], statuses, most),
                due=due,
                oldest_due_at=None if oldest is None else moment(oldest),
                oldest_due_seconds=None if oldest is None else max(tx.now - oldest, 0),
                paused=name in paused,
                served=served.includes(name),
            )
        )
    return found


def unserved_queues(tx: Transaction) -> list[str]:
    """Queues with jobs that are ready, and no worker to take them."""
    served = roll.served_queues(tx)
    return [queue for queue in lines.queues_in(tx, [State.READY]) if not served.includes(queue)]


def enrolled_workers(tx: Transaction) -> list[WorkerRecord]:
    held = defaultdict(list)
    for _, job_id, worker_id in sorted(tx.rows(_HELD)):
        held[worker_id].append(job_id)
    rows = (dict(zip([*workers.c.keys(), "alive"], row, strict=True)) for row in tx.rows(_WORKERS))
    return [
        WorkerRecord(
            **{name: row[name] for name in ("id", "host", "pid", "processes", "concurrency")},
            queues=msgspec.json.decode(row["queues"]),
            started_at=moment(row["started_at"]),
            seen_at=moment(row["seen_at"]),
            alive=bool(row["alive"]),
            holding=len(held[row["id"]]),
            jobs=summaries(tx, held[row["id"]][:JOBS_LISTED_PER_WORKER]),
        )
        for row in rows
    ]
