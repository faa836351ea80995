"""Counting a batch's members as they end, and enqueueing each callback once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from queuety.batches.records import BatchStatus
from queuety.jobs.drafts import Draft
from queuety.store import batches
from queuety.store.batches import BatchRow
from queuety.store.enqueue import enqueue_follow_ups
from queuety.store.moves import Move
from queuety.store.states import State
from queuety.store.transaction import Transaction

Callbacks: TypeAlias = dict[str, list[Draft]]  # by "then", "catch" or "finally"

_COUNTS: dict[int, str] = {
    State.COMPLETED: "completed",
    State.SKIPPED: "completed",
    State.CANCELLED: "cancelled",
    State.BURIED: "buried",
}


class Tally(msgspec.Struct, omit_defaults=True):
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

    def count(self, moves: Iterable[Move]) -> None:
        changes = Counter((move.job.state, move.state) for move in moves)
        for (old, new), number in changes.items():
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


def tally_of(row: BatchRow) -> Tally:
    return msgspec.json.decode(row.tally, type=Tally)


def observe(tx: Transaction, moves: Mapping[int, Sequence[Move]]) -> None:
    tallies = {row: tally_of(row) for row in batches.lock(tx, moves)}
    for row, tally in tallies.items():
        tally.count(moves[row.id])
    settle(tx, tallies)


def settle(tx: Transaction, tallies: Mapping[BatchRow, Tally]) -> None:
    """Store the new tallies of locked batches, and enqueue the callbacks that they make due."""
    due = {
        row.id: kinds
        for row, tally in tallies.items()
        if (kinds := tally.take_due_callbacks(bool(row.allows_failures)))
    }
    batches.save(tx, [_with_tally(tx, row, tally) for row, tally in tallies.items()])
    drafts = []
    for batch_id, text in batches.callbacks(tx, due).items():
        callbacks = msgspec.json.decode(text, type=Callbacks)
        jobs = [job for kind in due[batch_id] for job in callbacks.get(kind, ())]
        drafts += [replace(job, owner=f"batch-callback:{batch_id}") for job in jobs]
    if drafts:
        enqueue_follow_ups(tx, drafts)


def _with_tally(tx: Transaction, row: BatchRow, tally: Tally) -> BatchRow:
    finished_at = None if tally.pending else row.finished_at or tx.now
    return row._replace(
        tally=msgspec.json.encode(tally).decode(),
        finished_at=finished_at,
        settled_at=None if tally.buried else finished_at,  # a buried member may yet be retried
    )
