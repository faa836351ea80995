"""Writing, cancelling and reporting tracked batches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import msgspec

from queuety.batches.counting import Callbacks, Tally, settle, tally_of
from queuety.batches.records import BatchRecord
from queuety.errors import BatchNotFound
from queuety.jobs.drafts import Draft
from queuety.store import batches, recalls
from queuety.store.batches import BatchRow
from queuety.store.enqueue import Written, enqueue_chunks
from queuety.store.reports import moment
from queuety.store.transaction import Transaction


def create(
    tx: Transaction,
    name: str | None,
    allows_failures: bool,
    callbacks: Callbacks,
    chunks: Iterable[Sequence[Draft]],
) -> tuple[int, Written]:
    row = batches.add(tx, name, allows_failures, msgspec.json.encode(callbacks).decode())
    written = enqueue_chunks(tx, (_owned(chunk, f"batch:{row.id}") for chunk in chunks))
    settle(tx, {row: Tally(pending=len(written.ids) - len(written.duplicates))})
    return row.id, written


def cancel(tx: Transaction, batch_id: int) -> bool:
    for row in batches.lock(tx, [batch_id]):
        tally = tally_of(row)
        if tally.is_cancelled or not tally.pending:
            return False
        tally.is_cancelled = True
        settle(tx, {row: tally})
        owner, note = f"batch:{row.id}", "its batch was cancelled"
        recalls.carry_out(tx, recalls.prepare(tx, owner, recalls.Reach.RUNNING, note))
        return True
    raise BatchNotFound(f"there is no batch {batch_id}")


def find(tx: Transaction, batch_id: int) -> BatchRecord | None:
    row = batches.read(tx, batch_id)
    return None if row is None else _record(row)


def newest(tx: Transaction, before: int | None, limit: int) -> list[BatchRecord]:
    return [_record(row) for row in batches.newest(tx, before, limit)]


def _owned(drafts: Sequence[Draft], owner: str) -> Sequence[Draft]:
    for draft in drafts:
        draft.owner = owner
    return drafts


def _record(row: BatchRow) -> BatchRecord:
    tally = tally_of(row)
    ended = tally.completed + tally.failed + tally.cancelled
    total = ended + tally.pending
    return BatchRecord(
        id=row.id,
        name=row.name,
        status=tally.status(bool(row.allows_failures)),
        total=total,
        pending=tally.pending,
        completed=tally.completed,
        failed=tally.failed,
        cancelled=tally.cancelled,
        progress=100 * ended // total if total else 100,
        finished=not tally.pending,
        allows_failures=bool(row.allows_failures),
        created_at=moment(row.created_at),
        finished_at=None if row.finished_at is None else moment(row.finished_at),
    )
