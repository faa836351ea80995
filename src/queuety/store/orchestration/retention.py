"""Deleting the batches, workflow runs and schedules that have been over for long enough."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import exists, select

from queuety.jobs.streams import stream_of_run
from queuety.store.db.database import Database
from queuety.store.db.sql import LIMIT, among, delete_rows, lock_rows, seconds
from queuety.store.db.transaction import Transaction
from queuety.store.orchestration import run_jobs
from queuety.store.schema.tables.orchestration import (
    batches,
    events,
    histories,
    large_states,
    outputs,
    run_keys,
    run_tags,
    runs,
    schedules,
    signal_keys,
    signals,
    undos,
)
from queuety.store.streams import deleting

SLICE = 200

_CUTOFF = seconds("cutoff")
_parents = runs.alias("parents")
_OLD_BATCHES = select(batches.c.id).where(batches.c.settled_at <= _CUTOFF).limit(LIMIT)
_OLD_RUNS = select(runs.c.id).where(runs.c.settled_at <= _CUTOFF).limit(LIMIT)
_OLD_PARENTLESS = _OLD_RUNS.where(~exists().where(_parents.c.id == runs.c.parent_id))
_OLD_CHILDREN = _OLD_RUNS.where(among(runs.c.parent_id))
# A paused schedule is kept, or it would come back unpaused with the next worker that declares it.
_IS_UNDECLARED = (schedules.c.declared_until <= _CUTOFF) & schedules.c.paused_at.is_(None)
_OLD_SCHEDULES = select(schedules.c.name).where(_IS_UNDECLARED).limit(LIMIT)

_DELETE_BATCHES = delete_rows(batches).where(batches.c.settled_at <= _CUTOFF)
_DELETE_SCHEDULES = delete_rows(schedules).where(_IS_UNDECLARED)
_LOCK_RUNS = lock_rows(runs, runs.c.id, runs.c.key_digest, runs.c.settled_at)
_DELETE_RUNS = delete_rows(runs)
_DELETE_STATES = delete_rows(large_states)
_DELETE_KEYS = delete_rows(run_keys)
_PARTS_OF_RUNS = [
    (select(*table.primary_key).where(among(table.c.run_id)), delete_rows(table))
    for table in (events, histories, outputs, run_tags, signal_keys, signals, undos)
]


class _Expired(NamedTuple):
    cutoff: float
    batches: list[int]
    runs: list[int]
    schedules: list[str]


def purge_slice(store: Database, age: float) -> bool:
    """Gives whether there may be more."""
    old = store.read(_expired, age)
    size = max(len(old.batches), len(old.runs), len(old.schedules))
    if size:
        store.write(_purge, old)
    return size == SLICE


def _expired(tx: Transaction, age: float) -> _Expired:
    cutoff = tx.now - age
    return _Expired(
        cutoff,
        tx.column(_OLD_BATCHES, cutoff=cutoff, limit=SLICE),
        _expired_runs(tx, cutoff),
        tx.column(_OLD_SCHEDULES, cutoff=cutoff, limit=SLICE),
    )


def _expired_runs(tx: Transaction, cutoff: float) -> list[int]:
    """Parents go first, because cancelling any ancestor must find a child to compensate it."""
    found = generation = tx.column(_OLD_PARENTLESS, cutoff=cutoff, limit=SLICE)
    while generation and (room := SLICE - len(found)):
        generation = tx.column(_OLD_CHILDREN, ids=generation, cutoff=cutoff, limit=room)
        found = found + generation
    return found


def _purge(tx: Transaction, old: _Expired) -> None:
    run_jobs.delete_buried(tx, old.runs)  # first, since jobs are locked before their owners
    tx.run(_DELETE_BATCHES, ids=old.batches, cutoff=old.cutoff)
    tx.run(_DELETE_SCHEDULES, ids=old.schedules, cutoff=old.cutoff)
    _delete_runs(tx, old.runs, old.cutoff)


def _delete_runs(tx: Transaction, run_ids: Collection[int], cutoff: float) -> None:
    """The undoing of one may have been resumed, or retried, since it was found."""
    digests = {
        run_id: digest
        for run_id, digest, settled_at in tx.rows(_LOCK_RUNS, ids=run_ids)
        if settled_at is not None and settled_at <= cutoff
    }
    tx.run(_DELETE_KEYS, ids=filter(None, digests.values()))
    for find, delete in _PARTS_OF_RUNS:
        tx.run(delete, ids=tx.column(find, ids=digests))
    deleting.forget(tx, [stream_of_run(run_id) for run_id in digests])
    tx.run(_DELETE_STATES, ids=digests)
    tx.run(_DELETE_RUNS, ids=digests)
