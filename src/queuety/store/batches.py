"""The rows of tracked batches."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import select

from queuety.store.serials import SerialInsert
from queuety.store.sql import LIMIT, lock_rows, param, select_rows, update_rows
from queuety.store.tables.orchestration import batches
from queuety.store.transaction import Transaction


class BatchRow(NamedTuple):
    id: int
    name: str | None
    allows_failures: int
    created_at: float
    finished_at: float | None
    settled_at: float | None
    tally: str


_COLUMNS = [batches.c[name] for name in BatchRow._fields]
_ADD = SerialInsert(batches)
_READ = select_rows(batches, *_COLUMNS)
_LOCK = lock_rows(batches, *_COLUMNS)
_CALLBACKS = select_rows(batches, batches.c.id, batches.c.callbacks)
_SAVE = update_rows(batches)
_NEWEST = (
    select(*_COLUMNS)
    .where(batches.c.id < param("before", batches.c.id))
    .order_by(batches.c.id.desc())
    .limit(LIMIT)
)


def add(tx: Transaction, name: str | None, allows_failures: bool, callbacks: str) -> BatchRow:
    values = {"name": name, "allows_failures": int(allows_failures), "created_at": tx.now}
    batch_id = _ADD.run(tx, **values, tally="{}", callbacks=callbacks)
    return BatchRow(batch_id, name, allows_failures, tx.now, None, None, "{}")


def read(tx: Transaction, batch_id: int) -> BatchRow | None:
    return next((BatchRow(*row) for row in tx.rows(_READ, ids=[batch_id])), None)


def newest(tx: Transaction, before: int | None, limit: int) -> list[BatchRow]:
    before = 2**63 - 1 if before is None else before
    return [BatchRow(*row) for row in tx.rows(_NEWEST, before=before, limit=limit)]


def lock(tx: Transaction, batch_ids: Collection[int]) -> list[BatchRow]:
    return [BatchRow(*row) for row in tx.rows(_LOCK, ids=batch_ids)]


def callbacks(tx: Transaction, batch_ids: Collection[int]) -> dict[int, str]:
    return dict(tx.rows(_CALLBACKS, ids=batch_ids))


def save(tx: Transaction, rows: Iterable[BatchRow]) -> None:
    changes = (
        {"ids": [r.id], "tally": r.tally, "finished_at": r.finished_at, "settled_at": r.settled_at}
        for r in rows
    )
    tx.run_each(_SAVE, changes)
