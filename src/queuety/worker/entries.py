"""What has happened in the executors, and has yet to be written down."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from queuety.jobs.attempts import HOOK_OWNER, Assignment, Ending, Outcome
from queuety.jobs.demands import Demand

Finished: TypeAlias = list[tuple[Assignment, Outcome]]

_NOT_RUN = (Ending.PARKED, Ending.UNKNOWN, Ending.HANDED_BACK)


@dataclass
class Entries:
    outcomes: list[Outcome] = field(default_factory=list)
    asks: list[tuple[int, int, Demand]] = field(default_factory=list)  # job, claim, demand
    strikes: list[Demand] = field(default_factory=list)
    window_starts: list[int] = field(default_factory=list)
    progress: dict[tuple[int, int], str] = field(default_factory=dict)  # by job and claim

    @property
    def are_urgent(self) -> bool:
        return bool(self.outcomes or self.asks or self.strikes or self.window_starts)

    @property
    def are_plain(self) -> bool:
        """Whether there is nothing here but the completions of plain jobs."""
        has_others = self.asks or self.strikes or self.window_starts or self.progress
        return not has_others and all(outcome.plain for outcome in self.outcomes)

    def __bool__(self) -> bool:
        return self.are_urgent or bool(self.progress)

    def hand_back(self, assignments: Iterable[Assignment]) -> None:
        self.outcomes += [Outcome(job.id, job.claim, Ending.HANDED_BACK) for job in assignments]

    def take(self) -> Entries:
        """Everything so far, leaving this empty."""
        taken = Entries(**vars(self))
        vars(self).update(vars(Entries()))
        return taken


def attempts_run(finished: Finished) -> int:
    return sum(
        job.owner != HOOK_OWNER and outcome.ending not in _NOT_RUN for job, outcome in finished
    )
