"""When to try a direct claim, which saves a free slot a round trip of waiting.

One that takes nothing costs a commit of its own, so it is tried only after a run of claims in which
it would have done.
"""

from __future__ import annotations

from queuety.store.cluster.controls import Controls
from queuety.store.jobs import direct_claim, outcomes
from queuety.store.jobs.claim import Claimed
from queuety.store.jobs.due_work import DueWork
from queuety.worker.supervisor.requests import Request

CLAIMS_BEFORE_TRYING = 8
MOST_POLICIES = 16


class DirectClaims:
    def __init__(self) -> None:
        self.policies: set[str] = set()  # of the simple jobs that were claimed lately
        self._streak = 0

    def suit(self, request: Request, due_work: DueWork) -> bool:
        writes = request.writes
        return (
            self._streak >= CLAIMS_BEFORE_TRYING
            and _is_for_free_slots(request)
            and bool(writes.outcomes and due_work.ready)
            and not (request.offers or request.turns.are_in_use or due_work.has_maintenance)
            and due_work.controls == Controls()
            and writes.are_plain
            and all(map(outcomes.is_plain, writes.outcomes))
        )

    def learn(self, request: Request, claimed: Claimed) -> None:
        rows = claimed.rows
        if claimed.more or not (
            _is_for_free_slots(request) and all(map(direct_claim.is_simple, rows))
        ):
            self.back_off()
        elif new := {job.policy or direct_claim.NO_POLICY for job in rows} - self.policies:
            self.back_off()
            self.policies = new | (self.policies if len(self.policies) < MOST_POLICIES else set())
        elif rows:
            self._streak += 1

    def back_off(self) -> None:
        self._streak = 0


def _is_for_free_slots(request: Request) -> bool:
    return request.capacity is not None and request.capacity.most == request.capacity.free_slots
