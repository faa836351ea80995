"""Ending a worker: claim nothing more, wait, interrupt, kill."""

from __future__ import annotations

import logging
from math import inf

from queuety.config.settings import Settings
from queuety.worker.pool.executor_pool import Pool
from queuety.worker.protocol import StopReason

HURRIED_GRACE = 1.0
LAST_RECORDING = 3.0  # how long the database gets once the executors have gone

logger = logging.getLogger("queuety.worker")


class Shutdown:
    def __init__(self, settings: Settings, pool: Pool) -> None:
        self.is_interrupting = False
        self._settings = settings
        self._pool = pool
        self._grace_ends_at: float | None = None
        self._kill_grace = settings.kill_grace
        self._interrupt_at = inf
        self._give_up_at = inf

    @property
    def due_at(self) -> float:
        return min(self._interrupt_at, self._give_up_at)

    def grace_left(self, now: float) -> float:
        if self._grace_ends_at is None:
            return max(self._settings.shutdown_grace, HURRIED_GRACE)
        return max(self._grace_ends_at - now, HURRIED_GRACE)

    def wind_down(self, now: float) -> None:
        """The work is done: end once what is running has."""
        self._pool.close(now)

    def request(self, now: float) -> None:
        if self._grace_ends_at is None:
            grace = self._settings.shutdown_grace
            logger.info("Stopping; running jobs have %g s, or until a second signal", grace)
            self._grace_ends_at = self._interrupt_at = now + grace
        else:
            self._grace_ends_at = self._interrupt_at = now
            self._kill_grace = min(self._kill_grace, HURRIED_GRACE)
            self._give_up_at = min(self._give_up_at, now + HURRIED_GRACE + LAST_RECORDING)
        self._pool.close(now)

    def tend(self, now: float) -> None:
        if now >= self._interrupt_at:
            self._interrupt_at, self.is_interrupting = inf, True
            for executor in self._pool.executors:
                executor.stop_all(StopReason.SHUTDOWN, now, self._kill_grace)

    def is_over(self, now: float, *, has_outcomes: bool, is_claiming: bool) -> bool:
        if not self._pool.is_closing or self._pool.executors:
            return False
        if not (has_outcomes or is_claiming):
            return True
        if self._grace_ends_at is not None and self._give_up_at == inf:
            # Wait out the grace for unwritten outcomes, but not for a claim during an outage.
            self._give_up_at = max(self._grace_ends_at if has_outcomes else 0, now + LAST_RECORDING)
        if now >= self._give_up_at and has_outcomes:
            logger.warning(
                "Leaving outcomes unrecorded; their jobs will be recovered and run again"
            )
        return now >= self._give_up_at
