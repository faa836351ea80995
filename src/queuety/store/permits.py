"""Permits: the room that a job, or the memory of its start, takes up in a gate.

Whoever deletes a permit notes its weight in `tx.freed`. The review that comes before the commit
takes that off the gate's count, under the gate's lock.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import select

from queuety.jobs.demands import Demand
from queuety.store.sql import (
    FOREVER,
    NOW,
    among,
    delete_rows,
    lock_rows,
    param,
    seconds,
    select_rows,
    update_rows,
)
from queuety.store.tables import jobs, permits
from queuety.store.transaction import Transaction

_TERMS = ("gate", "weight", "linger", "expires_at")
_GRANT = permits.insert().inline()
_GRANT_ALIKE = (
    permits.insert()
    .from_select(
        ["job_id", *_TERMS],
        select_rows(jobs, jobs.c.id, *(param(f"new_{name}", permits.c[name]) for name in _TERMS)),
    )
    .inline()
)
_LOCK_HELD = (
    select(permits.c.id, permits.c.gate, permits.c.weight, permits.c.job_id, permits.c.linger)
    .where(among(permits.c.job_id))
    .with_hint(permits, "FORCE INDEX (queuety_permits_job)", "mysql")
    .with_for_update()
)
_LET_LINGER = update_rows(permits).values(job_id=None, expires_at=NOW + permits.c.linger)
_OF_GATES = select(permits.c.id).where(among(permits.c.gate, "gates"))
_EXPIRED = _OF_GATES.where(permits.c.expires_at <= seconds("now"))
_LOCK_IF_FREE = lock_rows(
    permits, permits.c.id, permits.c.gate, permits.c.weight, skip_locked=True
).where(permits.c.expires_at <= seconds("now"))
_DELETE = delete_rows(permits)
_EXTEND = update_rows(permits).values(expires_at=NOW + seconds("lease"))


def grant(tx: Transaction, granted: Sequence[tuple[int | None, Demand]], now: float) -> None:
    holders = defaultdict(list)
    for job_id, demand in granted:
        holders[demand].append(job_id)
    singles = []
    for demand, job_ids in holders.items():
        values = demand.gate, demand.weight, demand.window, expiry_of(demand, now)
        terms = dict(zip(_TERMS, values, strict=True))
        if len(job_ids) > 1 and all(job_ids):
            tx.run(_GRANT_ALIKE, ids=job_ids, **{f"new_{name}": terms[name] for name in terms})
        else:
            singles += [{"job_id": job_id, **terms} for job_id in job_ids]
    tx.run_each(_GRANT, singles)


def expiry_of(demand: Demand, now: float) -> float:
    return FOREVER if demand.lease is None else now + demand.lease


def release(tx: Transaction, started: Mapping[int, bool]) -> None:
    """End what these attempts held. The start of one that did start stays in its windows."""
    lingering, ended = [], []
    for permit, gate, weight, job_id, linger in tx.rows(_LOCK_HELD, ids=started):
        tx.gates.add(gate)
        if linger and started[job_id]:
            lingering.append(permit)
        else:
            ended.append((permit, gate, weight))
    tx.run(_LET_LINGER, ids=lingering)
    _delete(tx, ended)


def count_starts(tx: Transaction, job_ids: Collection[int]) -> None:
    """Start the windows of jobs that are known to have started, and are running still.

    Until then a permit has no end, so a window holds on real starts however late they come.
    """
    held = tx.rows(_LOCK_HELD, ids=job_ids)
    windows = {permit: gate for permit, gate, _, _, linger in held if linger}
    tx.run(_LET_LINGER, ids=windows)
    tx.gates.update(windows.values())


def weights_held(tx: Transaction, job_ids: Collection[int]) -> dict[tuple[int, str], int]:
    """By job and gate."""
    held: dict[tuple[int, str], int] = defaultdict(int)
    for _, gate, weight, job_id, _ in tx.rows(_LOCK_HELD, ids=job_ids):
        held[job_id, gate] += weight
    return held


def sweep(tx: Transaction, gates: Collection[str], now: float) -> None:
    """Delete the expired permits of gates that we have locked."""
    _delete(tx, tx.rows(_LOCK_IF_FREE, ids=tx.column(_EXPIRED, gates=gates, now=now), now=now))


def extend(tx: Transaction, gate: str, lease: float) -> None:
    tx.run(_EXTEND, ids=tx.column(_OF_GATES, gates=[gate]), lease=lease)


def _delete(tx: Transaction, ended: Sequence[Any]) -> None:
    tx.run(_DELETE, ids=[permit for permit, _, _ in ended])
    for _, gate, weight in ended:
        tx.freed[gate] += weight
