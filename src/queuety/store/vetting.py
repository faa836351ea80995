"""Which of the jobs in a claim have room in their limits. The others are put in line."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from queuety.errors import CostExceedsBudget
from queuety.jobs.attempts import HOOK_OWNER, Failure
from queuety.jobs.demands import Demand, describe_gate
from queuety.jobs.policy import decode_policy
from queuety.store import admission, gates, waiters
from queuety.store.admission import Applicant
from queuety.store.moves import Move
from queuety.store.parties import Needs, NeedsUnder
from queuety.store.states import LOCK_JOBS, JobRow, State
from queuety.store.transaction import Transaction
from queuety.store.transition import apply

_NO_NEEDS = Needs([])


class Candidate(Protocol):
    id: int
    handler: str
    queue: str
    tier: int
    policy: str | None
    held_by: str | None
    owner: str | None


class Vetting:
    def __init__(
        self, tx: Transaction, candidates: Sequence[Candidate], budgets: Mapping[str, int]
    ) -> None:
        self._tx = tx
        self._under_budgets = NeedsUnder(budgets)
        self._limited = [
            (job, needs)
            for job in candidates
            if (budgets or job.policy or job.held_by)
            and ((needs := self._needs_of(job)).demands or job.held_by)
        ]
        self._lines_left = {job.held_by for job, _ in self._limited if job.held_by}
        self._candidates = candidates
        self.demands = {job.id: needs.demands for job, needs in self._limited}

    @property
    def can_lock_gates(self) -> bool:
        keys = self._lines_left.union(*(needs.gates for _, needs in self._limited))
        return gates.may_lock(self._tx, keys)

    def turn_away(self, lock_ready: Callable[[str, int], Sequence[Candidate]]) -> set[int]:
        """Give permits to those that fit, and give the ids of the rest.

        `lock_ready(queue, most)` locks the head of a queue's ready line.
        """
        if not self._limited:
            return set()
        oversized = {job.id: over for job, needs in self._limited if (over := needs.oversized)}
        self._bury(oversized)
        applying = [
            (job, Applicant((job.tier, job.id), needs))
            for job, needs in self._limited
            if job.id not in oversized
        ]
        self._tx.gates |= self._lines_left
        admission.review(self._tx, [applicant for _, applicant in applying])
        refused = [(job, each.refused_by.key, each) for job, each in applying if each.refused_by]
        waiters.hold(self._tx, {job.id: gate for job, gate, _ in refused})
        for queue in {job.queue for job, _, _ in refused}:
            here = [(gate, each.needs.party) for job, gate, each in refused if job.queue == queue]
            closed = {key for keys in here for key in keys if key}
            self._hold_followers(queue, closed, lock_ready)
        return oversized.keys() | {job.id for job, _, _ in refused}

    def _needs_of(self, job: Candidate) -> Needs:
        if job.owner == HOOK_OWNER:
            return _NO_NEEDS
        return self._under_budgets.of(job.handler, job.queue, job.policy)

    def _bury(self, oversized: Mapping[int, Demand]) -> None:
        moves = []
        for row in self._tx.rows(LOCK_JOBS, ids=oversized):
            job = JobRow(*row)
            demand = oversized[job.id]
            why = f"it costs {demand.weight}, and {describe_gate(demand.gate)} is {demand.limit}"
            moves.append(Move(job, State.BURIED, failure=Failure.of(CostExceedsBudget(why))))
        apply(self._tx, moves)

    def _hold_followers(
        self, queue: str, closed: set[str], lock_ready: Callable[[str, int], Sequence[Candidate]]
    ) -> None:
        """Clear the ready line of other jobs that need a closed gate, faster than claims would."""
        vetted = {job.id for job in self._candidates}
        for size in (16, 128, 1000):
            refused = {
                job.id: gate
                for job in lock_ready(queue, size + len(vetted))
                if job.id not in vetted and (gate := self._closed_gate_of(job, closed))
            }
            waiters.hold(self._tx, refused)
            if len(refused) < size / 2:
                return

    def _closed_gate_of(self, job: Candidate, closed: set[str]) -> str | None:
        needs = self._needs_of(job)
        if job.held_by or needs.oversized or decode_policy(job.policy).provisional:
            return None
        limiting = (demand.gate for demand in needs.demands if demand.limit is not None)
        return next((gate for gate in (needs.party, *limiting) if gate in closed), None)
