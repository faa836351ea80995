"""The rows of tracked batches."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import select

from queuety.store.db.serial_insert import SerialInsert
from queuety.store.db.sql import (
    LIMIT,
    among,
    delete_rows,
    lock_rows,
    param,
    select_rows,
    update_rows,
)
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables.orchestration import batch_additions, batches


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
_OPTIONS = select_rows(batches, batches.c.options)
_SAVE = update_rows(batches)
_SAVE_OPTIONS = update_rows(batches)
_NOTE_ADDITION = batch_additions.insert().inline()
_ADDITIONS = select(*batch_additions.c).where(among(batch_additions.c.batch_id))
_DELETE_ADDITIONS = delete_rows(batch_additions)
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


def latest(tx: Transaction, batch_id: int) -> BatchRow | None:
    """`read`, even if a caller's snapshot is older than the batch's last change."""
    rows = tx.committed_rows(_READ, ids=[batch_id])
    return BatchRow(*rows[-1]) if rows else None


def lock(tx: Transaction, batch_ids: Collection[int]) -> dict[BatchRow, int]:
    """Each batch, with how many members have been added to it, which must now be counted."""
    locked = tx.send_query(_LOCK, ids=batch_ids)
    additions = tx.rows(_ADDITIONS, ids=batch_ids)
    tx.send(_DELETE_ADDITIONS, ids=[addition_id for addition_id, _, _ in additions])
    added = _by_batch(additions)
    return {row: added[row.id] for row in map(BatchRow._make, locked.rows)}


def note_addition(tx: Transaction, batch_id: int, members: int) -> None:
    tx.run(_NOTE_ADDITION, batch_id=batch_id, members=members)


def uncounted(tx: Transaction, batch_ids: Collection[int]) -> Counter[int]:
    return _by_batch(tx.rows(_ADDITIONS, ids=batch_ids))


def options(tx: Transaction, batch_id: int) -> str | None:
    text: str | None = tx.value(_OPTIONS, ids=[batch_id])
    return text


def save_options(tx: Transaction, batch_id: int, text: str) -> None:
    tx.run(_SAVE_OPTIONS, ids=[batch_id], options=text)


def callbacks(tx: Transaction, batch_ids: Collection[int]) -> dict[int, str]:
    return dict(tx.rows(_CALLBACKS, ids=batch_ids))


def save(tx: Transaction, rows: Iterable[BatchRow]) -> None:
    changes = (
        {"ids": [r.id], "tally": r.tally, "finished_at": r.finished_at, "settled_at": r.settled_at}
        for r in rows
    )
    tx.run_each(_SAVE, changes)


def _by_batch(additions: Iterable[tuple[int, int, int]]) -> Counter[int]:
    added: Counter[int] = Counter()
    for _, batch_id, members in additions:
        added[batch_id] += members
    return added
