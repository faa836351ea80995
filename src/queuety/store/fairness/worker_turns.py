"""Whose turn it is, as one worker sees it. Each worker is fair by itself, so all are together."""

from __future__ import annotations

import random
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from math import floor
from time import monotonic

import msgspec

from queuety.jobs.attempts import Ending, Outcome
from queuety.store.db.sql import Upsert, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.round_robin import Cursor
from queuety.store.schema.tables import turns

SAVE_EVERY = 1.0  # seconds

_LOAD = select_rows(turns, turns.c.cursors)
_SAVE = Upsert(turns, "cursors")
_decode = msgspec.json.Decoder(dict[int, Cursor]).decode


class Taken(msgspec.Struct, gc=False):
    """A turn that a claim has used."""

    job_id: int
    queue: str
    lane: float | None  # None where no job has a key, and only queues take turns
    cursor: Cursor | None


class WorkerTurns:
    def __init__(self, *, among_queues: bool = False, is_brief: bool = False) -> None:
        self.among_queues = among_queues
        self._is_brief = is_brief  # it runs one job, so it must not always try the same queue first
        self.keyed: dict[str, int] = {}  # queues with fair keys, and about how many lanes each has
        self.to_probe: set[str] = set()  # queues where keys may lie out of sight
        self._cursors: dict[str, dict[int, Cursor]] = {}  # by queue, and then by tier
        self._owed: dict[tuple[str, int], list[float]] = defaultdict(list)
        self._served: dict[str, int] = {}  # by queue, when it last had a turn
        self._ticks = count(1)
        self._unfinished: dict[int, tuple[Taken, int]] = {}  # each with what `_served` had before
        self._unsaved: set[str] = set()
        self._save_at = 0.0
        self._lock = threading.Lock()

    @property
    def are_in_use(self) -> bool:
        return self.among_queues or bool(self.keyed)

    def in_order(self, queues: Sequence[str]) -> list[str]:
        """The queue that has gone longest without a turn comes first."""
        if self._is_brief:
            return random.sample(queues, len(queues))
        return sorted(queues, key=lambda queue: self._served.get(queue, 0))

    def send_for_cursors(self, tx: Transaction, queue: str) -> Callable[[], dict[int, Cursor]]:
        """A new worker goes on from where another stopped, so that short-lived ones are fair."""
        saved = tx.send_query(_LOAD, ids=[] if queue in self._cursors else [queue])
        return lambda: self._cursors.setdefault(
            queue, _decode(saved.rows[0][0]) if saved.rows else {}
        )

    def owed(self, queue: str, tier: int) -> list[float]:
        return list(self._owed.get((queue, tier), ()))

    def advance(self, taken: Iterable[Taken], claimed: Iterable[int]) -> None:
        """After a claim's commit. A job that a limit turned away has used its turn too."""
        by_id = {each.job_id: each for each in taken}
        before = {}
        with self._lock:
            for job, turn in by_id.items():
                before[job] = self._served.get(turn.queue, 0)
                if self.among_queues:
                    self._served[turn.queue] = next(self._ticks)
                if turn.lane is not None:
                    self._advance_lanes(turn.queue, turn.lane, turn.cursor)
            if by_id:
                ours = (job for job in claimed if job in by_id)
                self._unfinished.update((job, (by_id[job], before[job])) for job in ours)

    def refund(self, outcomes: Iterable[Outcome]) -> None:
        """Or else the key that follows one with slow jobs could lose every turn."""
        if not self._unfinished:
            return
        with self._lock:
            for outcome in outcomes:
                taken, before = self._unfinished.pop(outcome.id, (None, 0))
                if taken and outcome.ending is Ending.HANDED_BACK:
                    self._served[taken.queue] = min(before, self._served.get(taken.queue, 0))
                    if taken.lane is not None:
                        self._owed[taken.queue, floor(taken.lane)].append(taken.lane)

    @property
    def is_save_due(self) -> bool:
        return bool(self._unsaved) and monotonic() >= self._save_at

    def take_unsaved(self) -> dict[str, str]:
        """The cursors that have moved, for `save`."""
        with self._lock:
            queues, self._unsaved, self._save_at = self._unsaved, set(), monotonic() + SAVE_EVERY
            return {queue: msgspec.json.encode(self._cursors[queue]).decode() for queue in queues}

    def _advance_lanes(self, queue: str, lane: float, cursor: Cursor | None) -> None:
        tier = floor(lane)
        if cursor:
            self._cursors[queue][tier] = cursor
            self._unsaved.add(queue)
            self._owed.pop((queue, tier), None)  # the rest of those lanes were empty
        elif lane in self._owed[queue, tier]:
            self._owed[queue, tier].remove(lane)


def save(tx: Transaction, cursors: dict[str, str]) -> None:
    rows = [{"queue": queue, "cursors": text} for queue, text in sorted(cursors.items())]
    tx.store.dialect.insert_rows(tx, _SAVE, rows)
