"""Counting a batch's members as they end, and enqueueing each callback once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from queuety.batches.records import BatchStatus
from queuety.jobs.drafts import Draft
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import bulk_cancel
from queuety.store.jobs.enqueue import enqueue_follow_ups
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import State
from queuety.store.orchestration import batches
from queuety.store.orchestration.batches import BatchRow

Callbacks: TypeAlias = dict[str, list[Draft]]  # by "then", "catch" or "finally"

_COUNTS: dict[int, str] = {
    State.COMPLETED: "completed",
    State.SKIPPED: "completed",
    State.CANCELLED: "cancelled",
    State.BURIED: "buried",
}


class Counters(msgspec.Struct, omit_defaults=True):
    pending: int = 0
    completed: int = 0
    cancelled: int = 0
    buried: int = 0
    lost: int = 0  # buried, then deleted
    is_cancelled: bool = False
    called: list[str] = []

    @property
    def failed(self) -> int:
        return self.buried + self.lost

    def status(self, allows_failures: bool) -> BatchStatus:
        if self.is_cancelled:
            return BatchStatus.CANCELLED
        if self.pending:
            return BatchStatus.RUNNING
        is_success = allows_failures or not (self.failed or self.cancelled)
        return BatchStatus.COMPLETED if is_success else BatchStatus.FAILED

    def count(self, changes: Iterable[StateChange]) -> None:
        pairs = Counter((change.job.state, change.state) for change in changes)
        for (old, new), number in pairs.items():
            left = _COUNTS.get(old, "pending")
            deleted = "lost" if left == "buried" else "cancelled"
            joined = deleted if new is None else _COUNTS.get(new, "pending")
            setattr(self, left, getattr(self, left) - number)
            setattr(self, joined, getattr(self, joined) + number)

    def take_due_callbacks(self, allows_failures: bool) -> list[str]:
        conditions = {
            "catch": self.failed > 0,
            "then": self.status(allows_failures) is BatchStatus.COMPLETED,
            "finally": self.pending == 0,
        }
        due = [kind for kind, holds in conditions.items() if holds and kind not in self.called]
        self.called += due
        return due


def counters_of(row: BatchRow, added: int) -> Counters:
    counters = msgspec.json.decode(row.tally, type=Counters)
    counters.pending += added
    return counters


def lock(tx: Transaction, batch_ids: Collection[int]) -> dict[BatchRow, Counters]:
    """The counters take in the members that have been added, so they must be settled."""
    by_batch = {}
    for row, added in batches.lock(tx, batch_ids).items():
        by_batch[row] = counters_of(row, added)
        if added and by_batch[row].is_cancelled:  # they were committed too late for the cancel
            bulk_cancel.leave_to_workers(tx, cancel_of_members(tx, row.id))
    return by_batch


def cancel_of_members(tx: Transaction, batch_id: int) -> bulk_cancel.BulkCancel:
    scope = bulk_cancel.CancelScope.RUNNING
    return bulk_cancel.prepare(tx, f"batch:{batch_id}", scope, "its batch was cancelled")


def observe(tx: Transaction, changes: Mapping[int, Sequence[StateChange]]) -> None:
    by_batch = lock(tx, changes)
    for row, counters in by_batch.items():
        counters.count(changes[row.id])
    settle(tx, by_batch)


def settle(tx: Transaction, by_batch: Mapping[BatchRow, Counters]) -> None:
    """Store the new counters of locked batches, and enqueue the callbacks that they make due."""
    due = {
        row.id: kinds
        for row, counters in by_batch.items()
        if (kinds := counters.take_due_callbacks(bool(row.allows_failures)))
    }
    batches.save(tx, [_with_counters(tx, row, counters) for row, counters in by_batch.items()])
    drafts = []
    for batch_id, text in batches.callbacks(tx, due).items():
        callbacks = msgspec.json.decode(text, type=Callbacks)
        jobs = [job for kind in due[batch_id] for job in callbacks.get(kind, ())]
        drafts += [replace(job, owner=f"batch-callback:{batch_id}") for job in jobs]
    if drafts:
        enqueue_follow_ups(tx, drafts)


def _with_counters(tx: Transaction, row: BatchRow, counters: Counters) -> BatchRow:
    finished_at = None if counters.pending else row.finished_at or tx.now
    return row._replace(
        tally=msgspec.json.encode(counters).decode(),
        finished_at=finished_at,
        settled_at=None if counters.buried else finished_at,  # a buried member may yet be retried
    )
