"""Learning which rate limits a handler's middleware asks for, so that claims can offer the room.

A job that finds its room offered starts without waiting for the database. One that does not ask for
it declines it. Only windows are offered, and only to handlers that wait when they are refused: room
held by an unstarted job may delay another, but must not make it skip or fail. So no lock is.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from queuety.jobs.demands import Demand, Offers

ASKS_BEFORE_OFFERING = 16
DECLINE_COUNTS_AS = -4  # asks, so a handler whose keys vary wastes few offers
MOST_REMEMBERED = 1000


class OfferLearner:
    def __init__(self) -> None:
        self.offers: Offers = {}
        self._scores: Counter[tuple[str, Demand]] = Counter()

    def learn(self, hints: Iterable[tuple[str, Demand, bool]]) -> None:
        has_changed = False
        for handler, demand, was_asked_for in hints:
            score = self._scores[handler, demand]
            moved = score + (1 if was_asked_for else DECLINE_COUNTS_AS)
            self._scores[handler, demand] = min(max(moved, 0), 2 * ASKS_BEFORE_OFFERING)
            has_changed |= (score < ASKS_BEFORE_OFFERING) != (moved < ASKS_BEFORE_OFFERING)
        if len(self._scores) > MOST_REMEMBERED:
            self._scores = Counter(dict(self._scores.most_common(MOST_REMEMBERED // 2)))
            has_changed = True
        if has_changed:
            self.offers = self._worth_offering()

    def _worth_offering(self) -> Offers:
        by_gate: dict[str, dict[str, Demand]] = defaultdict(dict)
        for (handler, demand), score in self._scores.items():
            if score >= ASKS_BEFORE_OFFERING:
                by_gate[handler][demand.gate] = demand
        return {handler: tuple(demands.values()) for handler, demands in by_gate.items()}
