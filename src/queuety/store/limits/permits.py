"""Permits: the room that a running job, or a start within a rate limit's window, takes in a gate.

Deleting a permit adds its weight to `tx.freed`. The review before the commit subtracts that from
the gate's count, under the gate's lock.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import exists, func, select

from queuety.jobs.demands import Demand
from queuety.store.db.pipeline import Result
from queuety.store.db.sql import (
    FOREVER,
    NOW,
    among,
    delete_rows,
    param,
    seconds,
    update_rows,
)
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables import jobs, permits

# The expiry of a lock that came with a claim, until its job has asked for it.
ON_OFFER = 2 * FOREVER
LEASE_END = func.coalesce(NOW + seconds("lease"), FOREVER)  # `expiry_of`, in SQL

_GRANT = permits.insert().inline()
_LOCK_HELD = (
    select(*permits.c["id", "gate", "weight", "job_id", "linger", "expires_at"])
    .where(among(permits.c.job_id))
    .with_hint(permits, "FORCE INDEX (queuety_permits_job)", "mysql")
    .with_for_update()
)
_LET_LINGER = update_rows(permits).values(job_id=None, expires_at=NOW + permits.c.linger)
_OF_GATES = select(permits.c.id).where(among(permits.c.gate, "gates"))
_LOCK_EXPIRED_IF_FREE = (
    select(permits.c.id, permits.c.gate, permits.c.weight)
    .where(among(permits.c.gate, "gates"), permits.c.expires_at <= seconds("now"))
    .with_hint(permits, "FORCE INDEX (queuety_permits_gate)", "mysql")
    .with_for_update(skip_locked=True)
)
_DELETE = delete_rows(permits)
_EXTEND = update_rows(permits).values(expires_at=NOW + seconds("lease"))
_CLAIM_STANDS = exists().where(
    jobs.c.id == permits.c.job_id, jobs.c.claim == param("fence", jobs.c.claim)
)
_TAKE_UP = (
    permits.update()
    .where(among(permits.c.job_id), permits.c.expires_at == ON_OFFER, _CLAIM_STANDS)
    .values(expires_at=LEASE_END)
    .with_hint("FORCE INDEX (queuety_permits_job)", dialect_name="mysql")
)


def grant(tx: Transaction, granted: Sequence[tuple[int | None, Demand, float]]) -> None:
    """Each is a job's id, what it gets, and when that expires."""
    rows = [
        {
            "job_id": job_id,
            "gate": demand.gate,
            "weight": demand.weight,
            "linger": demand.window,
            "expires_at": expires_at,
        }
        for job_id, demand, expires_at in granted
    ]
    tx.store.dialect.insert_rows(tx, _GRANT, rows)


def expiry_of(demand: Demand, now: float) -> float:
    return FOREVER if demand.lease is None else now + demand.lease


def lock_held(tx: Transaction, job_ids: Collection[int]) -> Result:
    """Lock the permits of jobs whose rows we have locked."""
    return tx.send_query(_LOCK_HELD, ids=job_ids)


def release(tx: Transaction, started: Mapping[int, bool], held: Result | None = None) -> None:
    """Free these jobs' permits. If a job started, its rate limit permits last out their windows.

    `started` is by job id. `held` is the result of `lock_held` for at least these jobs, if known.
    """
    lingering, ended = [], []
    for permit, gate, weight, job_id, linger, _ in (held or lock_held(tx, started)).rows:
        if job_id in started:
            tx.gates.add(gate)
            if linger and started[job_id]:
                lingering.append(permit)
            else:
                ended.append((permit, gate, weight))
    tx.send(_LET_LINGER, ids=lingering)
    _delete(tx, ended)


def give_back(tx: Transaction, unwanted: Collection[tuple[int, str]], held: Result) -> None:
    """Delete those of the `held` permits whose job and gate are in `unwanted`.

    A lock goes only while it is on offer: a decline may be sent again after the job has asked anew.
    """
    ended = [
        (permit, gate, weight)
        for permit, gate, weight, job_id, linger, expires_at in held.rows
        if (job_id, gate) in unwanted and (linger or expires_at == ON_OFFER)
    ]
    tx.gates.update(gate for _, gate, _ in ended)
    _delete(tx, ended)


def count_starts(tx: Transaction, job_ids: Collection[int]) -> None:
    """Set the rate limit permits of jobs that have started to expire one window from now.

    Until then they do not expire, so the limit holds however long after its claim a job starts.
    """
    held = lock_held(tx, job_ids).rows
    windows = {permit: gate for permit, gate, _, _, linger, _ in held if linger}
    tx.send(_LET_LINGER, ids=windows)
    tx.gates.update(windows.values())


def take_up(tx: Transaction, locks: Iterable[tuple[int, int, Demand]]) -> None:
    """Note that locks on offer are now held. Each is (job id, claim, lock), of a locked job."""
    alike = defaultdict(list)
    for job_id, claim, lock in locks:
        alike[claim, lock.lease].append(job_id)
        tx.gates.update([lock.gate] if lock.lease else [])  # so that it wakes when that ends
    for (claim, lease), job_ids in alike.items():
        tx.send(_TAKE_UP, ids=job_ids, fence=claim, lease=lease)


def weights_held(tx: Transaction, job_ids: Collection[int]) -> dict[tuple[int, str], int]:
    """The total weight of these jobs' permits, by job id and gate."""
    held: dict[tuple[int, str], int] = defaultdict(int)
    for _, gate, weight, job_id, _, _ in lock_held(tx, job_ids).rows:
        held[job_id, gate] += weight
    return held


def sweep(tx: Transaction, gates: Collection[str], now: float) -> None:
    """Delete the expired permits of gates that we have locked."""
    _delete(tx, tx.rows(_LOCK_EXPIRED_IF_FREE, gates=gates, now=now))


def extend(tx: Transaction, leases: Mapping[str, float]) -> None:
    """Set every permit of these gates to expire after the gate's lease, counted from now."""
    found = [(tx.send_query(_OF_GATES, gates=[gate]), lease) for gate, lease in leases.items()]
    for ids, lease in [([row[0] for row in result.rows], lease) for result, lease in found]:
        tx.send(_EXTEND, ids=ids, lease=lease)


def _delete(tx: Transaction, ended: Sequence[Any]) -> None:
    tx.send(_DELETE, ids=[permit for permit, _, _ in ended])
    for _, gate, weight in ended:
        tx.freed[gate] += weight
