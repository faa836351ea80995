"""Which of the jobs in a claim have room in their limits. The others are held at a gate."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from queuety.errors import CostExceedsBudget
from queuety.jobs.attempts import HOOK_OWNER, Failure
from queuety.jobs.demands import Demand, describe_gate
from queuety.jobs.offers import Offers
from queuety.jobs.policy import decode_policy
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lanes import has_key
from queuety.store.jobs.candidates import Candidate
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import LOCK_JOBS, JobRow, State
from queuety.store.jobs.transition import apply
from queuety.store.limits import gates, waiters
from queuety.store.limits.admission import Applicant, Review
from queuety.store.limits.gates import Place
from queuety.store.limits.wait_groups import Needs, NeedsUnder

_NO_NEEDS = Needs([])


class ClaimFilter:
    def __init__(
        self,
        tx: Transaction,
        candidates: Sequence[Candidate],
        budgets: Mapping[str, int],
        offers: Offers,
    ) -> None:
        self._tx = tx
        self._candidates = candidates
        self._under_budgets = NeedsUnder(budgets)
        self._offers = offers
        self._on_hold: set[str] = set()
        with_offers = offers.handlers
        self._limited = [
            (job, applicant)
            for job in candidates
            if (
                (job.policy and decode_policy(job.policy).may_need_gates)
                or (budgets or job.held_by or job.handler in with_offers)
            )
            and (applicant := self._applicant_of(job))
        ]
        self._gates_left = {job.held_by for job, _ in self._limited if job.held_by}
        self.applicants = {job.id: applicant for job, applicant in self._limited}

    @property
    def can_lock_gates(self) -> bool:
        keys = self._gates_left.union(*(each.gates for each in self.applicants.values()))
        return gates.may_lock(self._tx, keys)

    def turn_away(
        self,
        lock_ready: Callable[[str, int], Sequence[Candidate]],
        belongs_in_claim: Callable[[str, Place], bool],
    ) -> set[int] | None:
        """Give permits to those that fit, and give the ids of the rest.

        One review serves the claim and whatever the transaction did before it. If it wakes a job
        that belongs in the claim, no candidate gets a permit, and this gives None: choose again.
        `lock_ready(queue, most)` locks the first ready jobs of a queue.
        """
        if not (self._limited or self._tx.gates):
            return set()
        oversized = {job.id: over for job, each in self._limited if (over := each.needs.oversized)}
        self._bury(oversized)
        applying = [(job, each) for job, each in self._limited if job.id not in oversized]
        self._tx.gates |= self._gates_left
        review = Review(self._tx, [applicant for _, applicant in applying])
        has_rival = any(belongs_in_claim(*woken) for woken in review.woken)
        if must_choose_again := has_rival and review.can_postpone:
            review.postpone({applicant.place for _, applicant in applying})
        review.save()
        self._on_hold = review.on_hold
        refused = [(job, each.refused_by.key, each) for job, each in applying if each.refused_by]
        waiters.hold(self._tx, {job.id: gate for job, gate, _ in refused})
        for queue in {job.queue for job, _, _ in refused}:
            here = [
                (gate, each.needs.wait_group) for job, gate, each in refused if job.queue == queue
            ]
            closed = {key for keys in here for key in keys if key}
            self._hold_followers(queue, closed, lock_ready)
        return None if must_choose_again else oversized.keys() | {job.id for job, _, _ in refused}

    def _applicant_of(self, job: Candidate) -> Applicant | None:
        needs = self._needs_of(job)
        usual = () if job.owner == HOOK_OWNER else self._offers.to(job.handler, job.payload)
        may_want = [demand for demand in usual if demand.gate not in needs.gates]
        if needs.demands or may_want or job.held_by:
            return Applicant(
                (job.tier, job.id), needs, job.queue, may_want, job.held_by, has_key(job.sort_key)
            )
        return None

    def _needs_of(self, job: Candidate) -> Needs:
        if job.owner == HOOK_OWNER:
            return _NO_NEEDS
        return self._under_budgets.of(job.handler, job.queue, job.policy)

    def _bury(self, oversized: Mapping[int, Demand]) -> None:
        changes = []
        for row in self._tx.rows(LOCK_JOBS, ids=oversized):
            job = JobRow(*row)
            demand = oversized[job.id]
            why = f"it costs {demand.weight}, and {describe_gate(demand.gate)} is {demand.limit}"
            changes.append(
                StateChange(job, State.BURIED, failure=Failure.of(CostExceedsBudget(why)))
            )
        apply(self._tx, changes)

    def _hold_followers(
        self, queue: str, closed: set[str], lock_ready: Callable[[str, int], Sequence[Candidate]]
    ) -> None:
        """Hold the other ready jobs that need a closed gate, sooner than claims would."""
        seen = {job.id for job in self._candidates}
        for size in (16, 128, 1000):
            refused = {
                job.id: gate
                for job in lock_ready(queue, size + len(seen))
                if job.id not in seen and (gate := self._closed_gate_of(job, closed))
            }
            waiters.hold(self._tx, refused)
            if len(refused) < size / 2:
                return

    def _closed_gate_of(self, job: Candidate, closed: set[str]) -> str | None:
        needs = self._needs_of(job)
        if job.held_by or needs.oversized or decode_policy(job.policy).provisional:
            return None
        limiting = (each.gate for each in needs.demands if each.limit or each.gate in self._on_hold)
        return next((gate for gate in (needs.wait_group, *limiting) if gate in closed), None)
