"""Reading queues, limits and workers for people."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

import msgspec
from sqlalchemy import exists, func, select

from queuety.jobs.demands import split_gate
from queuety.jobs.records import JobStatus, LimitRecord, QueueRecord, WorkerRecord
from queuety.store import controls, counts, lines
from queuety.store import workers as roll
from queuety.store.reports import IS_NOT_HOOK, moment, summaries
from queuety.store.sql import LIMIT, NOW
from queuety.store.states import State
from queuety.store.tables import gates, jobs, permits, workers
from queuety.store.transaction import Transaction

JOBS_LISTED_PER_WORKER = 10

_GATES = (
    select(
        gates.c.gate,
        gates.c.capacity,
        select(func.coalesce(func.sum(permits.c.weight), 0))
        .where(permits.c.gate == gates.c.gate, permits.c.expires_at > NOW)
        .scalar_subquery(),
        exists().where(jobs.c.held_by == gates.c.gate),
    )
    .order_by(gates.c.gate)
    .limit(LIMIT)
)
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
        by_state = totals.get(name, {})
        due, oldest = counts.due(tx, name, by_state, most)
        found.append(
            QueueRecord(
                name=name,
                counts=counts.by_status([by_state], statuses, most),
                due=due,
                oldest_due_at=None if oldest is None else moment(oldest),
                paused=name in paused,
                served=served.includes(name),
            )
        )
    return found


def unserved_queues(tx: Transaction) -> list[str]:
    """Queues with jobs that are ready, and no worker to take them."""
    served = roll.served_queues(tx)
    return [queue for queue in lines.queues_in(tx, [State.READY]) if not served.includes(queue)]


def limits(tx: Transaction, most_gates: int, most: int | None = None) -> list[LimitRecord]:
    found = []
    for gate, limit, used, has_line in tx.rows(_GATES, limit=most_gates):
        kind, key, window = split_gate(gate)
        waiting = counts.held_by(tx, gate, most) if has_line else 0
        if used or waiting:
            usage = {"used": int(used), "limit": limit, "waiting": waiting}
            found.append(LimitRecord(kind=kind, key=key, window=window, **usage))
    return found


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
