"""Reading queues, limits and workers for people."""

from __future__ import annotations

from collections import defaultdict

import msgspec
from sqlalchemy import func, select

from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.demands import split_gate
from queuety.jobs.records import JobStatus, LimitRecord, QueueRecord, WorkerRecord
from queuety.store import controls, lines
from queuety.store import workers as roll
from queuety.store.reports import moment
from queuety.store.sql import LIMIT, NOW
from queuety.store.states import State
from queuety.store.tables import gates, jobs, permits, workers
from queuety.store.transaction import Transaction

_COUNT = select(jobs.c.state, jobs.c.queue, func.count()).group_by(jobs.c.state, jobs.c.queue)
_LESS_HOOKS = (
    select(jobs.c.state, jobs.c.queue, -func.count())
    .where(jobs.c.owner == HOOK_OWNER)
    .group_by(jobs.c.state, jobs.c.queue)
)
_COUNTS = _COUNT.union_all(_LESS_HOOKS)  # one statement, so that both see the same moment
_GATES = (
    select(
        gates.c.gate,
        gates.c.capacity,
        select(func.coalesce(func.sum(permits.c.weight), 0))
        .where(permits.c.gate == gates.c.gate, permits.c.expires_at > NOW)
        .scalar_subquery(),
        select(func.count()).where(jobs.c.held_by == gates.c.gate).scalar_subquery(),
    )
    .order_by(gates.c.gate)
    .limit(LIMIT)
)
_WORKERS = select(workers, workers.c.expires_at > NOW).order_by(workers.c.started_at)


def no_jobs() -> dict[str, int]:
    return {status.value: 0 for status in JobStatus}


def queues(tx: Transaction) -> list[QueueRecord]:
    counts: dict[str, dict[str, int]] = defaultdict(no_jobs)
    for state, queue, number in tx.rows(_COUNTS):
        counts[queue][State(state).status] += number
    paused, served = controls.read(tx).paused, roll.served_queues(tx)
    return [
        QueueRecord(
            name=name, counts=counts[name], paused=name in paused, served=served.includes(name)
        )
        for name in sorted(counts.keys() | paused)
    ]


def unserved_queues(tx: Transaction) -> list[str]:
    """Queues with jobs that are ready, and no worker to take them."""
    served = roll.served_queues(tx)
    return [queue for queue in lines.queues_in(tx, [State.READY]) if not served.includes(queue)]


def limits(tx: Transaction, most: int) -> list[LimitRecord]:
    found = []
    for gate, limit, used, waiting in tx.rows(_GATES, limit=most):
        kind, key, window = split_gate(gate)
        if used or waiting:
            usage = {"used": int(used), "limit": limit, "waiting": waiting}
            found.append(LimitRecord(kind=kind, key=key, window=window, **usage))
    return found


def enrolled_workers(tx: Transaction) -> list[WorkerRecord]:
    rows = (dict(zip([*workers.c.keys(), "alive"], row, strict=True)) for row in tx.rows(_WORKERS))
    return [
        WorkerRecord(
            **{name: row[name] for name in ("id", "host", "pid", "processes", "concurrency")},
            queues=msgspec.json.decode(row["queues"]),
            started_at=moment(row["started_at"]),
            seen_at=moment(row["seen_at"]),
            alive=bool(row["alive"]),
        )
        for row in rows
    ]
