"""How full each limit is, and how many jobs wait for it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import UTC, datetime

from sqlalchemy import exists, func, select, union

from queuety.jobs.demands import gate_key, hold_name_of, split_gate
from queuety.jobs.records import LimitRecord
from queuety.store.db.sql import LIMIT, NOW, contains, param, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.limits import holds, wait_groups
from queuety.store.queries import counts
from queuety.store.schema.tables import gates, jobs, permits

_heads = jobs.alias("heads")
_HEAD_WAITS_AT = select(_heads.c.held_by).where(_heads.c.id == gates.c.head).scalar_subquery()
_HAS_WAITERS = exists().where(jobs.c.held_by == gates.c.gate)
_USED = (
    select(func.coalesce(func.sum(permits.c.weight), 0))
    .where(permits.c.gate == gates.c.gate, permits.c.expires_at > NOW)
    .scalar_subquery()
)
_IN_USE = (
    select(gates.c.gate, gates.c.capacity, _USED, _HAS_WAITERS)
    .where(~gates.c.gate.like(f"{wait_groups.PREFIX}%"), (_USED > 0) | _HAS_WAITERS)
    .order_by(gates.c.gate)
    .limit(LIMIT)
)
_USAGE = select_rows(gates, gates.c.gate, gates.c.capacity, _USED)
_WAITING = (
    select(jobs.c.held_by, func.count())
    .where(jobs.c.held_by.is_not(None))
    .group_by(jobs.c.held_by)
    .order_by(func.count().desc(), jobs.c.held_by)
)
_WITH_WAITERS = select(gates.c.gate).where(_HAS_WAITERS)
_WAIT_GROUPS = select(gates.c.gate, _HEAD_WAITS_AT).where(gates.c.head.is_not(None), _HAS_WAITERS)
_ENDING_IN = union(
    *(
        select(gate).where(gate.is_not(None)).where(gate.like(param("ending", gate), escape="!"))
        for gate in (gates.c.gate, jobs.c.held_by)
    )
)
_OBSTACLE = select_rows(gates, _HEAD_WAITS_AT)


def limits(tx: Transaction, most_gates: int, most: int | None = None) -> list[LimitRecord]:
    """Waiting jobs are counted up to `most`, with each wait group at the gate of its head."""
    wait_groups_at = defaultdict(list)
    for wait_group, gate in tx.rows(_WAIT_GROUPS):
        wait_groups_at[gate].append(wait_group)

    def waiting_at(keys: list[str]) -> int:
        waiting = 0
        for waits_at in (each for gate in keys for each in (gate, *wait_groups_at[gate])):
            if waiting != most:
                waiting += counts.held_by(tx, waits_at, most and most - waiting)
        return waiting

    found = _holds(tx, most_gates, waiting_at)
    for gate, limit, used, has_waiters in tx.rows(_IN_USE, limit=most_gates - len(found)):
        found.append(_record(gate, limit, used, waiting_at([gate]) if has_waiters else 0))
    return found


def busiest(tx: Transaction, search: str | None, skipped: int, most: int) -> list[LimitRecord]:
    """A page of the limits with `search` in their keys: holds, and then by their waiting jobs."""
    obstacles, waiting = dict(tx.rows(_WAIT_GROUPS)), Counter[str]()
    for gate, number in tx.rows(_WAITING):
        waiting[obstacles.get(gate) or gate] += number
    found = _holds(tx, skipped + most, lambda keys: sum(waiting[gate] for gate in keys), search)
    awaited = [gate for gate, _ in waiting.most_common() if not gate.startswith(wait_groups.PREFIX)]
    others = _IN_USE.where(~_HAS_WAITERS)
    if search:
        awaited = [gate for gate in awaited if search.casefold() in split_gate(gate)[1].casefold()]
        others = others.where(contains(gates.c.gate, search))
    awaited = awaited[: skipped + most]
    usage = {gate: (limit, used) for gate, limit, used in tx.rows(_USAGE, ids=awaited)}
    rest = [row[:3] for row in tx.rows(others, limit=skipped + most) if row[0] not in waiting]
    for gate, limit, used in (*((gate, *usage.get(gate, (None, 0))) for gate in awaited), *rest):
        found.append(_record(gate, limit, used, waiting[gate]))
    return found[skipped : skipped + most]


def _record(gate: str, limit: int | None, used: int, waiting: int) -> LimitRecord:
    kind, key, window = split_gate(gate)
    return LimitRecord(
        kind=kind, key=key, window=window, used=int(used), limit=limit, waiting=waiting
    )


def _holds(
    tx: Transaction, most: int, waiting_at: Callable[[list[str]], int], search: str | None = None
) -> list[LimitRecord]:
    part, gates_of = (search or "").casefold(), defaultdict(list)
    active = {name: end for name, end in holds.active(tx).items() if part in name.casefold()}
    for gate in tx.column(_WITH_WAITERS) if active else ():
        gates_of[hold_name_of(gate)].append(gate)
    return [
        LimitRecord(
            kind=holds.KIND,
            key=name,
            window=None,
            used=0,
            limit=None,
            waiting=waiting_at(gates_of[name]),
            until=datetime.fromtimestamp(ends_at, UTC),
        )
        for name, ends_at in sorted(active.items())[:most]
    ]


def gates_named(tx: Transaction, key: str) -> list[str]:
    """The gates of every kind with this key, and the wait groups whose heads wait at those."""
    ending = gate_key("", key)
    # A job may be held at its dispatch, before its gate has a row.
    known = tx.column(_ENDING_IN, ending="%" + ending.replace("!", "!!"))
    named = [gate for gate in known if split_gate(gate)[1] == ending[1:]]
    return named + [group for group, gate in tx.rows(_WAIT_GROUPS) if gate in named]


def obstacle_behind(tx: Transaction, gate: str) -> str:
    """The gate that holds up those who wait at this one. For a wait group, it is its head's."""
    if not gate.startswith(wait_groups.PREFIX):
        return gate
    return tx.value(_OBSTACLE, ids=[gate]) or gate
