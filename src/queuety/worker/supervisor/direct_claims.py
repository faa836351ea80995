"""When to try a direct claim, which saves a free slot a round trip of waiting.

One that takes nothing costs a commit of its own, so it is tried only after a run of claims in which
it would have done.
"""

from __future__ import annotations

from collections.abc import Sequence

from queuety.jobs.offers import Offers
from queuety.store.cluster.controls import Controls
from queuety.store.jobs import direct_claim, outcomes
from queuety.store.jobs.candidates import Candidate
from queuety.store.jobs.claim import Claimed
from queuety.store.jobs.due_work import DueWork
from queuety.worker.supervisor.requests import Request

CLAIMS_BEFORE_TRYING = 8
MOST_KINDS = 64


class DirectClaims:
    def __init__(self) -> None:
        self.kinds: set[str] = set()  # of the simple jobs that were claimed lately
        self._offers = Offers()  # those under which they are simple
        self._streak = 0

    def are_worth_trying(self, request: Request, due_work: DueWork) -> bool:
        writes = request.writes
        return (
            self._streak >= CLAIMS_BEFORE_TRYING
            and _is_for_free_slots(request)
            and bool(writes.outcomes and due_work.ready)
            and request.offers == self._offers
            and not (request.turns.are_in_use or due_work.has_maintenance)
            and due_work.controls == Controls()
            and writes.are_plain
            and all(map(outcomes.is_plain, writes.outcomes))
        )

    def learn(self, request: Request, claimed: Claimed) -> None:
        rows = claimed.rows
        if request.offers != self._offers:
            self._offers, self.kinds, self._streak = request.offers, set(), 0
        elif claimed.more or not _is_for_free_slots(request) or not self._are_simple(rows):
            self.back_off()
        elif new := set(map(direct_claim.kind_of, rows)) - self.kinds:
            self.back_off()
            self.kinds = new | (self.kinds if len(self.kinds) < MOST_KINDS else set())
        elif rows:
            self._streak += 1

    def back_off(self) -> None:
        self._streak = 0

    def _are_simple(self, rows: Sequence[Candidate]) -> bool:
        with_offers = self._offers.handlers
        return all(direct_claim.is_simple(job) and job.handler not in with_offers for job in rows)


def _is_for_free_slots(request: Request) -> bool:
    return request.capacity is not None and request.capacity.most == request.capacity.free_slots
