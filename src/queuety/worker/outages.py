"""Backing off while the database is away, and saying so once in a while."""

from __future__ import annotations

import logging
import random
from time import monotonic

from queuety.errors import DatabaseError

LONGEST_PAUSE = 2.0
REPEAT_WARNING_EVERY = 30.0

logger = logging.getLogger("queuety.worker")


class Outage:
    def __init__(self) -> None:
        self._since: float | None = None
        self._warn_at = 0.0

    def pause_after(self, error: DatabaseError) -> float:
        now = monotonic()
        self._since = self._since or now
        if now >= self._warn_at:
            logger.warning("Waiting for the database: %s", error)
            self._warn_at = now + REPEAT_WARNING_EVERY
        return min(0.05 + (now - self._since) / 4, LONGEST_PAUSE) * random.uniform(0.5, 1)

    def end(self) -> None:
        if self._since is not None:
            logger.info("The database is back after %.0f s", monotonic() - self._since)
            self._since, self._warn_at = None, 0.0
