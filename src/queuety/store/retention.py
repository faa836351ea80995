"""Deleting the batches, workflow runs and schedules that have been over for long enough."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import exists, select

from queuety.store.sql import LIMIT, among, delete_rows, lock_rows, seconds
from queuety.store.store import Store
from queuety.store.tables.orchestration import (
    batches,
    events,
    large_states,
    outputs,
    run_keys,
    runs,
    schedules,
    signals,
    undos,
)
from queuety.store.transaction import Transaction

SLICE = 200

_CUTOFF = seconds("cutoff")
_parents = runs.alias("parents")
_OLD_BATCHES = select(batches.c.id).where(batches.c.settled_at <= _CUTOFF).limit(LIMIT)
_OLD_RUNS = (
    select(runs.c.id)
    .where(runs.c.settled_at <= _CUTOFF)
    # A parent may yet ask how its child ended.
    .where(~exists().where(_parents.c.id == runs.c.parent_id, _parents.c.settled_at.is_(None)))
    .limit(LIMIT)
)
_IS_UNDECLARED = schedules.c.declared_until <= _CUTOFF
_OLD_SCHEDULES = select(schedules.c.name).where(_IS_UNDECLARED).limit(LIMIT)

_DELETE_BATCHES = delete_rows(batches).where(batches.c.settled_at <= _CUTOFF)
_DELETE_SCHEDULES = delete_rows(schedules).where(_IS_UNDECLARED)
_LOCK_RUNS = lock_rows(runs, runs.c.id, runs.c.key_digest)
_DELETE_RUNS = delete_rows(runs)
_DELETE_STATES = delete_rows(large_states)
_DELETE_KEYS = delete_rows(run_keys)
_PARTS_OF_RUNS = [
    (select(table.c.id).where(among(table.c.run_id)), delete_rows(table))
    for table in (events, outputs, signals, undos)
]


class _Expired(NamedTuple):
    cutoff: float
    batches: list[int]
    runs: list[int]
    schedules: list[str]


def purge_slice(store: Store, age: float) -> bool:
    """Gives whether there may be more."""
    old = store.read(_expired, age)
    size = max(len(old.batches), len(old.runs), len(old.schedules))
    if size:
        store.write(_purge, old)
    return size == SLICE


def _expired(tx: Transaction, age: float) -> _Expired:
    cutoff = tx.now - age
    queries = (_OLD_BATCHES, _OLD_RUNS, _OLD_SCHEDULES)
    return _Expired(cutoff, *(tx.column(query, cutoff=cutoff, limit=SLICE) for query in queries))


def _purge(tx: Transaction, old: _Expired) -> None:
    tx.run(_DELETE_BATCHES, ids=old.batches, cutoff=old.cutoff)
    tx.run(_DELETE_SCHEDULES, ids=old.schedules, cutoff=old.cutoff)
    _delete_runs(tx, old.runs)


def _delete_runs(tx: Transaction, run_ids: Collection[int]) -> None:
    digests = dict(tx.rows(_LOCK_RUNS, ids=run_ids))
    tx.run(_DELETE_KEYS, ids=filter(None, digests.values()))
    for find, delete in _PARTS_OF_RUNS:
        tx.run(delete, ids=tx.column(find, ids=digests))
    tx.run(_DELETE_STATES, ids=digests)
    tx.run(_DELETE_RUNS, ids=digests)
