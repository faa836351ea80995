"""Grants free locks on connections of its own, so that a job's start waits for no cycle."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from threading import Condition

from queuety.errors import DatabaseError
from queuety.store.limits import free_locks
from queuety.store.store import Store
from queuety.worker.pool.pending_writes import PendingAsk, PendingWrites
from queuety.worker.supervisor.inbox import Inbox

CONTESTED_REMEMBERED = 64
IN_USE_FOR = 10.0


@dataclass
class LockReply:
    granted: list[PendingAsk] = field(default_factory=list)
    unanswered: list[PendingAsk] = field(default_factory=list)  # for the next cycle


class LockLoop:
    THREADS = 2  # so that an ask seldom waits for the commit of those before it

    def __init__(self, store: Store, inbox: Inbox) -> None:
        self._store = store
        self._inbox = inbox
        self._asks: list[PendingAsk] = []
        self._is_closed = False
        self._asked_at = -inf
        self._idle_threads = 0
        self._changed = Condition()
        self._contested: deque[str] = deque(maxlen=CONTESTED_REMEMBERED)

    def awaits_asks(self, now: float) -> bool:
        """Whether jobs are taking locks, and a thread is free for the next that asks."""
        return now < self._asked_at + IN_USE_FOR and self._idle_threads > bool(self._asks)

    def take_over(self, writes: PendingWrites, now: float) -> None:
        """Take the asks for locks out of `writes`, bar those that were lately found taken."""
        ours: list[PendingAsk] = []
        others: list[PendingAsk] = []
        for ask in writes.asks:
            is_likely_free = ask[2].is_lock and ask[2].gate not in self._contested
            (ours if is_likely_free else others).append(ask)
        if ours:
            writes.asks, self._asked_at = others, now
            with self._changed:
                self._asks += ours
                self._changed.notify()

    def give_back(self, reply: LockReply, writes: PendingWrites) -> None:
        """Leave to a cycle, which first records any outcome that frees them, the locks not had."""
        self._contested.extend(demand.gate for _, _, demand in reply.unanswered)
        writes.asks += reply.unanswered

    def run(self) -> None:
        while asks := self._next_asks():
            self._inbox.post(self._answer(asks))

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def _next_asks(self) -> list[PendingAsk]:
        """All that are waiting, or none once the loop is closed."""
        with self._changed:
            self._idle_threads += 1
            self._changed.wait_for(lambda: self._asks or self._is_closed)
            self._idle_threads -= 1
            asks, self._asks = self._asks, []
            return [] if self._is_closed else asks

    def _answer(self, asks: list[PendingAsk]) -> LockReply:
        # A cycle waits out an outage, and finds any permit whose commit was in doubt.
        with suppress(DatabaseError):
            reply = LockReply()
            answers = self._store.write(free_locks.grant, asks)()
            for ask, is_granted in zip(asks, answers, strict=True):
                (reply.granted if is_granted else reply.unanswered).append(ask)
            return reply
        return LockReply(unanswered=asks)
