"""Backing off while the database is away or refuses, and saying so once in a while."""

from __future__ import annotations

import logging
import random
import threading
from math import inf
from time import monotonic

from queuety.errors import DatabaseError, DatabaseUnavailable

LONGEST_PAUSE = 2.0
REPEAT_WARNING_EVERY = 30.0
# A server that is short of connections answers one thread while it turns the next away.
STEADY_AFTER = LONGEST_PAUSE + 0.5

logger = logging.getLogger("queuety.worker")


class Outage:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._failing_since: float | None = None
        self._announced_since: float | None = None
        self._failed_at = self._warned_at = self._complained_at = -inf

    def pause_after(self, error: DatabaseError) -> float:
        """Note a failure, and give the seconds to wait before the next try."""
        with self._lock:
            now = self._failed_at = monotonic()
            since = self._failing_since = self._failing_since or now
            if not isinstance(error, DatabaseUnavailable):
                if now - self._complained_at >= REPEAT_WARNING_EVERY:
                    self._complained_at = now
                    logger.error("The database refuses, and waiting will not help: %s", error)
            elif now - self._warned_at >= REPEAT_WARNING_EVERY:
                self._warned_at, self._announced_since = now, self._announced_since or since
                logger.warning("Waiting for the database: %s", error)
        return min(0.05 + (now - since) / 4, LONGEST_PAUSE) * random.uniform(0.5, 1)

    def end(self) -> None:
        """Note that the database has answered."""
        with self._lock:
            self._failing_since = None
            if self._announced_since and monotonic() - self._failed_at >= STEADY_AFTER:
                lasted, self._announced_since = self._failed_at - self._announced_since, None
                logger.info("The database is back after %.0f s", lasted)
