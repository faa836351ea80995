"""What has happened in the executors, and has yet to be written to the database."""

from __future__ import annotations

from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TypeAlias

from queuety.jobs.attempts import HOOK_OWNER, Assignment, Ending, Outcome
from queuety.jobs.demands import Demand
from queuety.worker.pool.emitter import Emitter

Finished: TypeAlias = list[tuple[Assignment, Outcome]]
PendingAsk: TypeAlias = tuple[int, int, Demand]  # job, claim, demand
# True if the job had to ask for that, and False if offering it was a mistake.
OfferHint: TypeAlias = tuple[Assignment, Demand, bool]

_NOT_RUN = (Ending.PARKED, Ending.UNKNOWN, Ending.HANDED_BACK)


@dataclass
class PendingWrites:
    outcomes: list[Outcome] = field(default_factory=list)
    asks: list[PendingAsk] = field(default_factory=list)
    declines: list[PendingAsk] = field(default_factory=list)
    locks_taken: list[PendingAsk] = field(default_factory=list)  # of those that were on offer
    offer_hints: list[OfferHint] = field(default_factory=list)
    strikes: list[Demand] = field(default_factory=list)
    window_starts: list[int] = field(default_factory=list)
    progress: dict[tuple[int, int], str] = field(default_factory=dict)  # by job and claim
    spends: dict[tuple[int, int], int] = field(default_factory=dict)  # likewise; totals so far
    items: dict[Emitter, list[str]] = field(default_factory=dict)  # for streams, as JSON

    @property
    def are_urgent(self) -> bool:
        return bool(self.outcomes or self.spends) or self._has_gate_work

    @property
    def are_plain(self) -> bool:
        """Whether there is nothing here but the completions of plain jobs."""
        has_others = self._has_gate_work or self.spends or self._has_news
        return not has_others and all(map(attrgetter("plain"), self.outcomes))

    @property
    def _has_gate_work(self) -> bool:
        return bool(self.asks or self.declines or self.strikes or self.window_starts)

    @property
    def _has_news(self) -> bool:
        return bool(self.progress or self.items or self.locks_taken)

    def __bool__(self) -> bool:
        return self.are_urgent or self._has_news

    def hand_back(self, assignments: Iterable[Assignment]) -> None:
        jobs = (job for assignment in assignments for job in assignment.jobs)
        self.outcomes += [Outcome(job.id, job.claim, Ending.HANDED_BACK) for job in jobs]

    def claims(self) -> set[tuple[int, int]]:
        """The job and claim of all that is fenced by one."""
        return {
            *((outcome.id, outcome.claim) for outcome in self.outcomes),
            *(ask[:2] for ask in (*self.asks, *self.declines, *self.locks_taken)),
            *((emitter.job.id, emitter.job.claim) for emitter in self.items),
            *self.progress,
            *self.spends,
        }

    def drop(self, lost: Set[tuple[int, int]]) -> list[PendingAsk]:
        """Forget what these claims would have written. Gives their asks, which await an answer."""
        refused = [ask for ask in self.asks if ask[:2] in lost]
        self.outcomes = [each for each in self.outcomes if (each.id, each.claim) not in lost]
        self.asks = [ask for ask in self.asks if ask[:2] not in lost]
        self.declines = [each for each in self.declines if each[:2] not in lost]
        self.locks_taken = [each for each in self.locks_taken if each[:2] not in lost]
        self.items = {k: v for k, v in self.items.items() if (k.job.id, k.job.claim) not in lost}
        for claim in lost:
            self.progress.pop(claim, None)
            self.spends.pop(claim, None)
        return refused

    def take(self) -> PendingWrites:
        """Everything so far, leaving this empty."""
        taken = PendingWrites(**vars(self))
        vars(self).update(vars(PendingWrites()))
        return taken


def for_each_job(finished: Finished) -> Finished:
    """The same, with an entry for each job of a chunk."""
    return finished + [
        pair
        for leader, outcome in finished
        if leader.members
        for pair in zip(
            leader.members, outcome.members or map(outcome.shared_with, leader.members), strict=True
        )
    ]


def attempts_run(finished: Finished) -> int:
    return sum(
        job.owner != HOOK_OWNER and outcome.ending not in _NOT_RUN for job, outcome in finished
    )
