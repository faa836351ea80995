"""The rows of workflow runs."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import msgspec
from sqlalchemy import func, null, select

from queuety.store.db.serial_insert import SerialInsert
from queuety.store.db.sql import (
    LIMIT,
    NOW,
    Upsert,
    among,
    lock_rows,
    param,
    select_rows,
    update_rows,
)
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables.orchestration import large_states, run_keys, runs


class RunRow(msgspec.Struct, kw_only=True, gc=False):
    id: int
    name: str
    status: str
    parent_id: int | None
    root_id: int | None
    created_at: float
    finished_at: float | None = None
    settled_at: float | None = None
    due_at: float | None = None
    state_bytes: int
    progress: str
    plan: str
    state: str | None  # None if it is large


_FIELDS = RunRow.__struct_fields__
_CHANGING = ("status", "finished_at", "settled_at", "due_at", "state_bytes", "progress", "state")
COLUMNS = [runs.c[name] for name in _FIELDS]

_ADD = SerialInsert(runs)
_ADD_MANY = runs.insert().inline()
_SAVE = update_rows(runs)
_ROOTS = select_rows(runs, runs.c.root_id)
_LOCK = lock_rows(runs, *COLUMNS)
_READ = select_rows(runs, *COLUMNS)
_STATUS = select_rows(runs, runs.c.status)
_SETTLING = select_rows(runs, runs.c.id, runs.c.status, runs.c.settled_at)
_WITHOUT_STATE = select_rows(runs, *COLUMNS[:-1], null())
_WHOLE = (
    select(*COLUMNS[:-1], func.coalesce(runs.c.state, large_states.c.state))
    .select_from(runs.outerjoin(large_states, large_states.c.run_id == runs.c.id))
    .where(runs.c.id == param("run", runs.c.id))
)
_LARGE_STATES = select_rows(large_states, large_states.c.run_id, large_states.c.state)
_SAVE_LARGE_STATE = Upsert(large_states, "state")

_CHILDREN = select(runs.c.id).where(runs.c.parent_id == param("parent", runs.c.id))
_NEWEST_CHILDREN = _CHILDREN.order_by(runs.c.id.desc()).limit(LIMIT)
_STANDING_CHILDREN = _CHILDREN.where(
    runs.c.settled_at.is_(None) | (runs.c.status == "completed")
).order_by(runs.c.id.desc())
_CHILDREN_AMONG = _CHILDREN.where(among(runs.c.id))

_TIMERS = (
    select(runs.c.id, runs.c.due_at - NOW)
    .where(runs.c.due_at.is_not(None))
    .order_by(runs.c.due_at)
    .limit(LIMIT)
)

_KEY_HOLDER = select_rows(run_keys, run_keys.c.run_id)
_LOCK_KEY_HOLDER = _KEY_HOLDER.with_for_update()
_RESERVE_KEY = Upsert(run_keys)
_ASSIGN_KEY = Upsert(run_keys, "run_id")


def add(tx: Transaction, row: RunRow, key_digest: str | None) -> None:
    """Write the row, and give it its id."""
    row.id = _ADD.run(tx, **_values(row, _FIELDS[1:]), key_digest=key_digest)
    if key_digest:
        tx.run(_ASSIGN_KEY, digest=key_digest, run_id=row.id)


def add_children(tx: Transaction, parent_id: int, rows: Sequence[RunRow]) -> None:
    """`add` for many. The parent is locked, so its newest children are these."""
    tx.run_each(_ADD_MANY, (_values(row, _FIELDS[1:]) for row in rows))
    for row, run_id in zip(rows, newest_children(tx, parent_id, len(rows)), strict=True):
        row.id = run_id


def newest_children(tx: Transaction, parent_id: int, count: int) -> list[int]:
    return tx.column(_NEWEST_CHILDREN, parent=parent_id, limit=count)[::-1]


def reserve_key(tx: Transaction, digest: str) -> int | None:
    """The run that has this key. If there is none, the key is ours until the transaction ends."""
    for (holder,) in tx.committed_rows(_KEY_HOLDER, ids=[digest]):
        return int(holder)
    tx.run(_RESERVE_KEY, digest=digest, run_id=0)
    return tx.value(_LOCK_KEY_HOLDER, ids=[digest]) or None


def roots_of(tx: Transaction, run_ids: Collection[int]) -> set[int]:
    return set(filter(None, tx.column(_ROOTS, ids=run_ids)))


def lock(tx: Transaction, run_ids: Collection[int]) -> list[RunRow]:
    return to_rows(tx.rows(_LOCK, ids=run_ids))


def save(tx: Transaction, rows: Sequence[RunRow], large: Mapping[int, str]) -> None:
    tx.run_each(_SAVE, ({"ids": [row.id], **_values(row, _CHANGING)} for row in rows))
    tx.run_each(_SAVE_LARGE_STATE, ({"run_id": run, "state": text} for run, text in large.items()))


def large_state(tx: Transaction, run_id: int) -> str:
    return str(dict(tx.rows(_LARGE_STATES, ids=[run_id]))[run_id])


def status(tx: Transaction, run_id: int) -> str | None:
    return next((found for (found,) in tx.committed_rows(_STATUS, ids=[run_id])), None)


def latest(tx: Transaction, run_id: int) -> RunRow | None:
    """The row as it is now, whatever a caller's snapshot holds. It takes no lock."""
    return next(iter(to_rows(tx.committed_rows(_READ, ids=[run_id])[-1:])), None)


def settling(tx: Transaction, run_ids: Collection[int]) -> list[tuple[int, str, float | None]]:
    """The id and status of each, and when it settled."""
    return tx.rows(_SETTLING, ids=run_ids)


def without_state(tx: Transaction, run_ids: Collection[int]) -> list[RunRow]:
    return to_rows(tx.rows(_WITHOUT_STATE, ids=run_ids))


def whole(tx: Transaction, run_id: int) -> RunRow | None:
    """The row with its state, however large."""
    return next(iter(to_rows(tx.rows(_WHOLE, run=run_id))), None)


def standing_children(tx: Transaction, parent_id: int) -> list[int]:
    """Those that are unsettled or completed, newest first."""
    return tx.column(_STANDING_CHILDREN, parent=parent_id)


def children_among(tx: Transaction, parent_id: int, run_ids: Collection[int]) -> set[int]:
    return set(tx.column(_CHILDREN_AMONG, parent=parent_id, ids=run_ids))


def next_timers(tx: Transaction, limit: int) -> dict[int, float]:
    """The runs that are due soonest, each with the seconds until then."""
    return {run_id: float(wait) for run_id, wait in tx.rows(_TIMERS, limit=limit)}


def to_rows(found: Sequence[Any]) -> list[RunRow]:
    return [RunRow(**dict(zip(_FIELDS, row, strict=True))) for row in found]


def _values(row: RunRow, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
