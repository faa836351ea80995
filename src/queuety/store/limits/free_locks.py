"""Granting locks that nobody holds or waits for, in a single round trip.

A lock that is not granted here is not refused: the request goes on to a full review.
"""

from __future__ import annotations

from collections.abc import Sequence

from sqlalchemy import case, exists, func, literal, select

from queuety.jobs.demands import Demand
from queuety.store.db.pipeline import Result
from queuety.store.db.sql import FOREVER, NOW, lock_rows, param, seconds, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.limits import gates as gate_store
from queuety.store.schema.tables import gates, jobs, permits

_GATE = param("lock_name", permits.c.gate)
_TERMS = {
    "job_id": jobs.c.id,
    "gate": _GATE,
    "weight": literal(1),
    "linger": literal(0),
    "expires_at": func.coalesce(NOW + seconds("lease"), FOREVER),
}
_held, _waiting = permits.alias("held"), jobs.alias("waiting")
# To wait for a job's row while holding a gate could deadlock, so a locked row is skipped.
_GRANT_IF_FREE = (
    permits.insert()
    .inline()
    .from_select(
        list(_TERMS),
        lock_rows(jobs, *_TERMS.values(), skip_locked=True).where(
            jobs.c.claim == param("fence", jobs.c.claim),
            ~exists().where(_held.c.gate == _GATE),
            ~exists().where(_waiting.c.held_by == _GATE),
        ),
    )
)
_WEIGHT = select(func.coalesce(func.sum(permits.c.weight), 0)).where(permits.c.gate == gates.c.gate)
_TIDY_AT = NOW + gate_store.TIDY_AT_MOST_EVERY
_RECOUNT = update_rows(gates).values(
    used=_WEIGHT.scalar_subquery(),
    capacity=1,
    wake_at=case((gates.c.wake_at < _TIDY_AT, gates.c.wake_at), else_=_TIDY_AT),
)


def is_lock(demand: Demand) -> bool:
    return demand.limit == demand.weight == 1 and not (demand.window or demand.probe)


def grant(tx: Transaction, asks: Sequence[tuple[int, int, Demand]]) -> list[Result]:
    """For each ask of (job id, claim, lock), a result whose `count` is 1 if it was granted.

    Read the results only after the commit, so that the statements share its round trip.
    """
    keys = {demand.gate for _, _, demand in asks}
    gate_store.send_lock(tx, keys)
    results = [
        tx.send(_GRANT_IF_FREE, ids=[job_id], fence=claim, lock_name=lock.gate, lease=lock.lease)
        for job_id, claim, lock in asks
    ]
    tx.send(_RECOUNT, ids=keys)
    return results
