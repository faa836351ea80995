"""How far ahead to claim, from how long jobs and transactions have been taking."""

from __future__ import annotations

from collections.abc import Sequence

from queuety.jobs.attempts import Assignment
from queuety.worker.pool.pending_writes import Finished

MOST_AHEAD = 1500
LEAST_HORIZON = 0.03
MOST_HORIZON = 0.1
_OVERHEAD = 10e-6  # what an executor spends between two jobs
_SLOW = 1.0  # a cap, so that one long job does not skew the average for long


class Prefetch:
    def __init__(self) -> None:
        self.job_seconds = _SLOW
        self.is_among_last_attempts = False
        self._cycle_seconds = 0.0
        self._has_samples = False
        self._reach = MOST_AHEAD

    def note_jobs(self, finished: Finished) -> None:
        mean = sum([outcome.seconds for _, outcome in finished]) / len(finished)
        weight = 1 - 0.8 ** len(finished) if self._has_samples else 1
        self.job_seconds += weight * (min(mean, _SLOW) + _OVERHEAD - self.job_seconds)
        self._has_samples = True

    def note_cycle(self, seconds: float) -> None:
        self._cycle_seconds += 0.2 * (seconds - self._cycle_seconds)

    def note_claim(self, taken: Sequence[Assignment], *, was_cut: bool) -> None:
        """Last attempts cannot be claimed ahead, so among them it is a waste to read far."""
        if taken:
            self.is_among_last_attempts = all(job.is_last for job in taken)
        self._reach = max(len(taken), 1) if was_cut else min(self._reach * 4, MOST_AHEAD)

    @property
    def horizon(self) -> float:
        """Seconds of work to hold: enough to last while the next claim is on its way."""
        return min(max(LEAST_HORIZON, 3 * self._cycle_seconds), MOST_HORIZON)

    def jobs_ahead(self, slots: int) -> int:
        if self.is_among_last_attempts:
            return 0
        return min(int(slots * self.horizon / self.job_seconds), self._reach)

    @property
    def patience(self) -> float:
        """Seconds without progress after which an executor's unstarted jobs are taken back."""
        return max(self.horizon, 2 * self.job_seconds)
