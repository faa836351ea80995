"""Granting locks that nobody holds or waits for, in a single round trip.

A lock that is not granted here is not refused: the request goes on to a full review.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import msgspec
from sqlalchemy import Text, bindparam, case, exists, func, literal, select

from queuety.jobs.demands import Demand
from queuety.store.db.scan_syntax import JOBS, Render, Scan, ScanSyntax
from queuety.store.db.sql import FOREVER, NOW, lock_rows, param, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.limits import gates as gate_store
from queuety.store.limits.permits import LEASE_END
from queuety.store.schema.tables import gates, jobs, permits

_GATE = param("lock_name", permits.c.gate)
_TERMS = {
    "job_id": jobs.c.id,
    "gate": _GATE,
    "weight": literal(1),
    "linger": literal(0),
    "expires_at": LEASE_END,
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


def _spell_grant_at_new_gates(_: ScanSyntax, render: Render) -> str:
    """An unused gate is deleted, so whoever makes a lock's gate has the lock."""
    document = render(bindparam("asks", type_=Text))
    return (
        f"WITH asked AS (SELECT ask.* FROM json_to_recordset(CAST({document} AS json)) "
        "AS ask(turn int, job_id bigint, fence bigint, gate text, lease float8), "
        f"LATERAL (SELECT FROM {JOBS} WHERE id = ask.job_id AND claim = ask.fence "
        f"AND (SELECT id FROM {JOBS} WHERE held_by = ask.gate LIMIT 1) IS NULL "
        "FOR UPDATE SKIP LOCKED) AS standing), "
        f"made AS (INSERT INTO {gates.name} (gate, used, capacity, wake_at) "
        f"SELECT gate, 1, 1, {render(_TIDY_AT)} FROM asked ON CONFLICT DO NOTHING RETURNING gate) "
        f"INSERT INTO {permits.name} (job_id, gate, weight, linger, expires_at) "
        f"SELECT DISTINCT ON (gate) job_id, gate, 1, 0, coalesce({render(NOW)} + lease, {FOREVER}) "
        "FROM asked JOIN made USING (gate) ORDER BY gate, turn RETURNING job_id, gate"
    )


_GRANT_AT_NEW_GATES = Scan(_spell_grant_at_new_gates)


def grant(tx: Transaction, asks: Sequence[tuple[int, int, Demand]]) -> Callable[[], list[bool]]:
    """Each ask is (job id, claim, lock). The result says which were granted.

    Call it only after the commit, so that the statements share its round trip.
    """
    if tx.store.dialect.has_writable_ctes:
        return _grant_at_new_gates(tx, asks)
    keys = {demand.gate for _, _, demand in asks}
    gate_store.send_lock(tx, keys)
    results = [
        tx.send(_GRANT_IF_FREE, ids=[job_id], fence=claim, lock_name=lock.gate, lease=lock.lease)
        for job_id, claim, lock in asks
    ]
    tx.send(_RECOUNT, ids=keys)
    return lambda: [bool(result.count) for result in results]


def _grant_at_new_gates(
    tx: Transaction, asks: Sequence[tuple[int, int, Demand]]
) -> Callable[[], list[bool]]:
    rows = [
        {"turn": turn, "job_id": job_id, "fence": claim, "gate": lock.gate, "lease": lock.lease}
        for turn, (job_id, claim, lock) in enumerate(sorted(asks, key=lambda ask: ask[2].gate))
    ]
    result = tx.send_query(_GRANT_AT_NEW_GATES, asks=msgspec.json.encode(rows).decode())
    return lambda: [(job_id, lock.gate) in result.rows for job_id, _, lock in asks]
