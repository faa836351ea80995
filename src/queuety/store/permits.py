"""Permits: the room that a job, or the memory of its start, takes up in a gate.

A permit is given up by letting it expire. Only a review, under the gate's lock, sweeps it away.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import select

from queuety.jobs.demands import Demand
from queuety.store.sql import FOREVER, NOW, among, delete_rows, lock_rows, seconds, update_rows
from queuety.store.tables import permits
from queuety.store.transaction import Transaction

_GRANT = permits.insert().inline()
_OF_JOBS = select(permits.c.id, permits.c.job_id, permits.c.gate, permits.c.linger).where(
    among(permits.c.job_id)
)
_LET_LINGER = update_rows(permits).values(job_id=None, expires_at=NOW + permits.c.linger)
_EXPIRE = update_rows(permits).values(job_id=None, expires_at=0)
_EXPIRED = select(permits.c.id).where(
    among(permits.c.gate, "gates"), permits.c.expires_at <= seconds("now")
)
_LOCK_IF_FREE = lock_rows(
    permits, permits.c.id, permits.c.gate, permits.c.weight, skip_locked=True
).where(permits.c.expires_at <= seconds("now"))
_DELETE = delete_rows(permits)
_OF_GATES = select(permits.c.id).where(among(permits.c.gate, "gates"))
_EXTEND = update_rows(permits).values(expires_at=seconds("until"))


def grant(tx: Transaction, granted: Sequence[tuple[int | None, Demand]], now: float) -> None:
    rows = (
        {
            "gate": demand.gate,
            "job_id": job_id,
            "weight": demand.weight,
            "linger": demand.window,
            "expires_at": expiry_of(demand, now),
        }
        for job_id, demand in granted
    )
    tx.run_each(_GRANT, rows)


def expiry_of(demand: Demand, now: float) -> float:
    return FOREVER if demand.lease is None else now + demand.lease


def release(tx: Transaction, started: Mapping[int, bool]) -> None:
    """End what these attempts held. The start of one that did start stays in its windows."""
    held = tx.rows(_OF_JOBS, ids=started)
    lingering = {permit for permit, job_id, _, linger in held if linger and started[job_id]}
    tx.run(_LET_LINGER, ids=lingering)
    tx.run(_EXPIRE, ids=[permit for permit, *_ in held if permit not in lingering])
    tx.gates.update(gate for _, _, gate, _ in held)


def count_starts(tx: Transaction, job_ids: Collection[int]) -> None:
    """Start the windows of jobs that are known to have started, and are running still.

    Until then a permit has no end, so a window holds on real starts however late they come.
    """
    held = [row for row in tx.rows(_OF_JOBS, ids=job_ids) if row[3]]
    tx.run(_LET_LINGER, ids=[permit for permit, *_ in held])
    tx.gates.update(gate for _, _, gate, _ in held)


def held_gates(tx: Transaction, job_ids: Collection[int]) -> set[tuple[int, str]]:
    return {(job_id, gate) for _, job_id, gate, _ in tx.rows(_OF_JOBS, ids=job_ids)}


def sweep(tx: Transaction, gates: Collection[str], now: float) -> Counter[str]:
    """Delete expired permits, and give the weight that each gate gets back."""
    expired = tx.rows(_LOCK_IF_FREE, ids=tx.column(_EXPIRED, gates=gates, now=now), now=now)
    tx.run(_DELETE, ids=[permit for permit, _, _ in expired])
    freed: Counter[str] = Counter()
    for _, gate, weight in expired:
        freed[gate] += weight
    return freed


def extend(tx: Transaction, gate: str, until: float) -> None:
    tx.run(_EXTEND, ids=tx.column(_OF_GATES, gates=[gate]), until=until)
