"""Writing, extending, cancelling and reporting tracked batches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import msgspec

from queuety.batches.counters import (
    Callbacks,
    Counters,
    cancel_of_members,
    counters_of,
    lock,
    settle,
)
from queuety.batches.records import BatchRecord
from queuety.errors import BatchNotFound, JobStateError
from queuety.jobs.drafts import Draft
from queuety.jobs.options import CheckedOptions, check_options
from queuety.store.cluster import guarded_options, releases
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import bulk_cancel
from queuety.store.jobs.enqueue import Written, enqueue_chunks
from queuety.store.orchestration import batches
from queuety.store.orchestration.batches import BatchRow
from queuety.store.queries.job_records import moment


def create(
    tx: Transaction,
    name: str | None,
    allows_failures: bool,
    options: CheckedOptions,
    callbacks: Callbacks,
    chunks: Iterable[Sequence[Draft]],
) -> tuple[int, Written]:
    guarded_options.check(tx, (job for jobs in callbacks.values() for job in jobs))
    row = batches.add(tx, name, allows_failures, msgspec.json.encode(callbacks).decode())
    if options:
        batches.save_options(tx, row.id, msgspec.json.encode(options).decode())
    written = _enqueue_members(tx, row.id, chunks)
    settle(tx, {row: Counters(pending=len(written.ids) - len(written.duplicates))})
    return row.id, written


def add(tx: Transaction, batch_id: int, chunks: Iterable[Sequence[Draft]]) -> Written:
    """It locks nothing, since a caller's transaction must not keep workers from the batch."""
    releases.require_upgraded_workers(tx, "batch.add", "finish the batch without the new members")
    added = batches.uncounted(tx, [batch_id])[batch_id]  # first, as they may be counted meanwhile
    if (row := batches.latest(tx, batch_id)) is None:
        raise BatchNotFound(f"there is no batch {batch_id}")
    counters = counters_of(row, added)
    if counters.is_cancelled or not counters.pending:
        how = "been cancelled" if counters.is_cancelled else "finished"
        raise JobStateError(f"batch {batch_id} has {how}, so nothing can be added to it")
    written = _enqueue_members(tx, batch_id, chunks)
    if members := len(written.ids) - len(written.duplicates):
        batches.note_addition(tx, batch_id, members)
    return written


def options_of(tx: Transaction, batch_id: int) -> CheckedOptions:
    return check_options(msgspec.json.decode(batches.options(tx, batch_id) or "{}"))


def cancel(tx: Transaction, batch_id: int, most_members: int | None = None) -> bool:
    """Refused if the batch has grown past `most_members`, as since somebody counted them."""
    for row, counters in lock(tx, [batch_id]).items():
        is_under_way = bool(counters.pending) and not counters.is_cancelled
        if (
            is_under_way
            and most_members is not None
            and _record(row, counters).total > most_members
        ):
            raise JobStateError(
                f"jobs have been added to batch {batch_id}, so it was not cancelled"
            )
        counters.is_cancelled |= is_under_way
        settle(tx, {row: counters})
        if is_under_way:
            bulk_cancel.carry_out(tx, cancel_of_members(tx, row.id))
        return is_under_way
    raise BatchNotFound(f"there is no batch {batch_id}")


def find(tx: Transaction, batch_id: int) -> BatchRecord | None:
    row = batches.read(tx, batch_id)
    return None if row is None else _records(tx, [row])[0]


def newest(tx: Transaction, before: int | None, limit: int) -> list[BatchRecord]:
    return _records(tx, batches.newest(tx, before, limit))


def _enqueue_members(tx: Transaction, batch_id: int, chunks: Iterable[Sequence[Draft]]) -> Written:
    return enqueue_chunks(tx, (_owned(chunk, f"batch:{batch_id}") for chunk in chunks))


def _owned(drafts: Sequence[Draft], owner: str) -> Sequence[Draft]:
    for draft in drafts:
        draft.owner = owner
    return drafts


def _records(tx: Transaction, rows: Sequence[BatchRow]) -> list[BatchRecord]:
    added = batches.uncounted(tx, [row.id for row in rows])
    return [_record(row, counters_of(row, added[row.id])) for row in rows]


def _record(row: BatchRow, counters: Counters) -> BatchRecord:
    ended = counters.completed + counters.failed + counters.cancelled
    total = ended + counters.pending
    return BatchRecord(
        id=row.id,
        name=row.name,
        status=counters.status(bool(row.allows_failures)),
        total=total,
        pending=counters.pending,
        completed=counters.completed,
        failed=counters.failed,
        cancelled=counters.cancelled,
        progress=100 * ended // total if total else 100,
        finished=not counters.pending,
        allows_failures=bool(row.allows_failures),
        created_at=moment(row.created_at),
        finished_at=None if row.finished_at is None else moment(row.finished_at),
    )
