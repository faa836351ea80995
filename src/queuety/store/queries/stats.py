"""Building the public records of queues and workers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection

import msgspec
from sqlalchemy import select

from queuety.jobs.records import JobStatus, QueueRecord, WorkerRecord
from queuety.store.cluster import controls
from queuety.store.cluster import workers as worker_rows
from queuety.store.db.sql import NOW
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import queue_heads
from queuety.store.jobs.states import State
from queuety.store.queries import counts
from queuety.store.queries.job_records import IS_NOT_HOOK, moment, summaries
from queuety.store.schema.tables import jobs, workers

JOBS_LISTED_PER_WORKER = 10

_WORKERS = select(workers, workers.c.expires_at > NOW).order_by(workers.c.started_at)
_HELD = select(jobs.c.started_at, jobs.c.id, jobs.c.worker_id).where(
    jobs.c.state == State.PROCESSING, IS_NOT_HOOK
)


def queues(
    tx: Transaction, statuses: Collection[JobStatus] = tuple(JobStatus), most: int | None = None
) -> list[QueueRecord]:
    totals = counts.exact(tx) if most is None else counts.capped(tx, statuses, most)
    paused, served = controls.read(tx).paused, worker_rows.served_queues(tx)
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
    served = worker_rows.served_queues(tx)
    ready = queue_heads.send_scan(tx, queue_heads.ALL_READY).rows
    return [queue for queue, _, _ in ready if not served.includes(queue)]


def registered_workers(tx: Transaction) -> list[WorkerRecord]:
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
            release=row["release"] or "0.1.0",
            holding=len(held[row["id"]]),
            jobs=summaries(tx, held[row["id"]][:JOBS_LISTED_PER_WORKER]),
        )
        for row in rows
    ]
