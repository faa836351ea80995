"""Running suspects alone. A suspect is a job that was running when its process died.

They take turns in one extra executor, so a job that kills its process takes no other with it.
A suspect whose turn has not come goes back to the queue for a moment, and holds up nothing.
"""

from __future__ import annotations

from queuety.jobs.attempts import Assignment, Ending, Outcome
from queuety.worker.pool.executor_handle import ExecutorHandle
from queuety.worker.pool.pending_writes import PendingWrites

TURNS_APART = 0.1  # however many suspects wait, only ten a second are claimed in vain
KEEP_EXECUTOR_FOR = 1.0  # after the last turn
SUSPEND_FOR = 60.0


class Isolation:
    def __init__(self, writes: PendingWrites) -> None:
        self.executor: ExecutorHandle | None = None
        self._writes = writes
        self._last_turn_at = 0.0
        self._needed_until = 0.0
        self._suspended_until = 0.0

    def expects_suspects(self, now: float) -> bool:
        return now < self._needed_until

    def needs_executor(self, now: float) -> bool:
        return self.expects_suspects(now) and (not self.executor or self.executor.is_retiring)

    def is_suspended(self, now: float) -> bool:
        return now < self._suspended_until

    def suspend(self, now: float) -> None:
        """The extra executor could not start. Suspects had better run in company than never."""
        self._suspended_until, self._needed_until = now + SUSPEND_FOR, 0.0

    def start_or_put_off(self, suspect: Assignment, now: float) -> None:
        executor = self.executor
        if executor and executor.takes_jobs and executor.is_idle:
            executor.assign([suspect], now)
            return
        self._last_turn_at = max(self._last_turn_at, now) + TURNS_APART
        self._needed_until = self._last_turn_at + KEEP_EXECUTOR_FOR
        delay = self._last_turn_at - now
        self._writes.outcomes.append(
            Outcome(suspect.id, suspect.claim, Ending.HANDED_BACK, delay=delay)
        )

    def note_none_waiting(self, now: float) -> None:
        """A free slot has found no suspect in the queue."""
        if self.executor and self.executor.is_idle and not self.expects_suspects(now):
            self.executor.retire(now)
