"""Learning what a handler's middleware asks for, so that claims can offer it.

A job that finds its room offered starts without waiting for the database. One that does not ask for
it declines it. Room that is kept for an unstarted job may delay another, but must not make it skip
or fail. So a window is offered only to handlers that wait when they are refused, and a lock is
marked as being on offer until its job has asked for it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import inf

from queuety.jobs.attempts import Assignment
from queuety.jobs.demands import Demand
from queuety.jobs.lock_patterns import LockPattern
from queuety.jobs.offers import Offers
from queuety.store.jobs.candidates import BULKY_PAYLOAD
from queuety.worker.pool.pending_writes import OfferHint

ASKS_BEFORE_OFFERING = 16
DECLINE_COUNTS_AS = -4  # asks, so a handler whose keys vary wastes few offers
MOST_REMEMBERED = 1000
FEWEST_LOCKS_BEFORE_OFFERING, MOST_LOCKS_BEFORE_OFFERING = 32, 4096


class OfferLearner:
    def __init__(self, shortest_lease: float) -> None:
        self.offers = Offers()
        self._shortest_lease = shortest_lease
        self._scores: Counter[tuple[str, Demand]] = Counter()
        self._habits: dict[str, _LockHabit] = defaultdict(_LockHabit)  # by handler

    def learn(self, hints: Iterable[OfferHint]) -> None:
        has_changed = False
        for job, demand, was_asked_for in hints:
            if not demand.is_lock:
                has_changed |= self._score_window(job.handler, demand, was_asked_for)
            elif self._may_offer_lock(job, demand):
                habit = self._habits[job.handler]
                if was_asked_for:
                    habit.note_ask(demand, job.payload)
                else:
                    habit.note_mistake()
                has_changed |= habit.pattern != self.offers.locks.get(job.handler)
        if len(self._scores) > MOST_REMEMBERED:
            self._scores = Counter(dict(self._scores.most_common(MOST_REMEMBERED // 2)))
            has_changed = True
        if has_changed:
            locks = {name: each.pattern for name, each in self._habits.items() if each.pattern}
            self.offers = Offers(self._windows_worth_offering(), locks)

    def _may_offer_lock(self, job: Assignment, lock: Demand) -> bool:
        """A lease begins when its lock is taken up, so a crash would prolong a short one."""
        return (lock.lease or inf) >= self._shortest_lease and len(job.payload) <= BULKY_PAYLOAD

    def _score_window(self, handler: str, demand: Demand, was_asked_for: bool) -> bool:
        """Gives whether that has changed what is worth offering."""
        score = self._scores[handler, demand]
        moved = score + (1 if was_asked_for else DECLINE_COUNTS_AS)
        self._scores[handler, demand] = min(max(moved, 0), 2 * ASKS_BEFORE_OFFERING)
        return (score < ASKS_BEFORE_OFFERING) != (moved < ASKS_BEFORE_OFFERING)

    def _windows_worth_offering(self) -> dict[str, tuple[Demand, ...]]:
        by_gate: dict[str, dict[str, Demand]] = defaultdict(dict)
        for (handler, demand), score in self._scores.items():
            if score >= ASKS_BEFORE_OFFERING:
                by_gate[handler][demand.gate] = demand
        return {handler: tuple(demands.values()) for handler, demands in by_gate.items()}


class _LockHabit:
    """Locks are offered after a run of asks that fit one pattern, with no key among them twice.

    Where twins are common an offer stands in their way, so each mistake doubles the run it takes.
    """

    def __init__(self) -> None:
        self.pattern: LockPattern | None = None  # once the run is long enough
        self._guess: LockPattern | None = None
        self._run: set[str] = set()
        self._needed = FEWEST_LOCKS_BEFORE_OFFERING

    def note_ask(self, lock: Demand, payload: object) -> None:
        if not (self._guess and self._guess.lock_for(payload) == lock):
            self.note_mistake()
            self._guess = LockPattern.of(lock, payload)
            self._run.clear()
        elif lock.gate in self._run:
            self._run.clear()
        elif not self.pattern:
            self._run.add(lock.gate)
            if len(self._run) >= self._needed:
                self.pattern, self._run = self._guess, set()

    def note_mistake(self) -> None:
        if self.pattern:
            self.pattern, self._needed = None, min(2 * self._needed, MOST_LOCKS_BEFORE_OFFERING)
