"""Reading limits for people."""

from __future__ import annotations

from collections import defaultdict

from sqlalchemy import exists, func, select

from queuety.jobs.demands import split_gate
from queuety.jobs.records import LimitRecord
from queuety.store import counts, parties
from queuety.store.sql import LIMIT, NOW, select_rows
from queuety.store.tables import gates, jobs, permits
from queuety.store.transaction import Transaction

_scouts = jobs.alias("scouts")
_SCOUT_WAITS_AT = select(_scouts.c.held_by).where(_scouts.c.id == gates.c.scout).scalar_subquery()
_HAS_LINE = exists().where(jobs.c.held_by == gates.c.gate)
_USED = (
    select(func.coalesce(func.sum(permits.c.weight), 0))
    .where(permits.c.gate == gates.c.gate, permits.c.expires_at > NOW)
    .scalar_subquery()
)
_IN_USE = (
    select(gates.c.gate, gates.c.capacity, _USED, _HAS_LINE)
    .where(~gates.c.gate.like(f"{parties.PREFIX}%"), (_USED > 0) | _HAS_LINE)
    .order_by(gates.c.gate)
    .limit(LIMIT)
)
_PARTIES = select(gates.c.gate, _SCOUT_WAITS_AT).where(gates.c.scout.is_not(None), _HAS_LINE)
_OBSTACLE = select_rows(gates, _SCOUT_WAITS_AT)


def limits(tx: Transaction, most_gates: int, most: int | None = None) -> list[LimitRecord]:
    """Waiting jobs are counted up to `most`, with those who follow a scout at the scout's gate."""
    parties_at = defaultdict(list)
    for party, gate in tx.rows(_PARTIES):
        parties_at[gate].append(party)
    found = []
    for gate, limit, used, has_line in tx.rows(_IN_USE, limit=most_gates):
        waiting = 0
        for line in [gate, *parties_at[gate]] if has_line else []:
            if waiting != most:
                waiting += counts.held_by(tx, line, most and most - waiting)
        kind, key, window = split_gate(gate)
        usage = {"used": int(used), "limit": limit, "waiting": waiting}
        found.append(LimitRecord(kind=kind, key=key, window=window, **usage))
    return found


def obstacle_behind(tx: Transaction, gate: str) -> str:
    """The gate that holds up those who wait at this one. For a party, that is its scout's."""
    if not gate.startswith(parties.PREFIX):
        return gate
    return tx.value(_OBSTACLE, ids=[gate]) or gate
