"""True counts of large queues, made in the background so that no page waits long for them."""

from __future__ import annotations

import threading
from contextlib import suppress
from math import inf
from time import monotonic
from typing import NamedTuple

from queuety import DatabaseError, QueueRecord, Queuety

LEAST_PAUSE = 2
PAUSE_PER_COUNT = 20  # so counting takes at most 5% of the time
OLDEST_SHOWN = 60
WAIT_FOR_FIRST = 1


class Count(NamedTuple):
    queues: dict[str, QueueRecord]
    made_at: float

    @property
    def age(self) -> float:
        return monotonic() - self.made_at


class ExactCounts:
    def __init__(self, app: Queuety) -> None:
        self._app = app
        self._latest = Count({}, -inf)
        self._due_at = -inf
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def latest(self) -> Count | None:
        """None while there is no recent one. Nothing is counted unless someone is looking."""
        with self._lock:
            if monotonic() >= self._due_at:
                self._due_at = inf
                self._thread = threading.Thread(target=self._count, daemon=True)
                self._thread.start()
        if self._thread and not self._is_recent():
            self._thread.join(WAIT_FOR_FIRST)
        return self._latest if self._is_recent() else None

    def _is_recent(self) -> bool:
        return self._latest.age < OLDEST_SHOWN

    def _count(self) -> None:
        began = monotonic()
        try:
            with suppress(DatabaseError):  # the page says so itself
                self._latest = Count({queue.name: queue for queue in self._app.queues()}, began)
        finally:
            pause = max(LEAST_PAUSE, PAUSE_PER_COUNT * (monotonic() - began))
            self._due_at = monotonic() + min(pause, OLDEST_SHOWN / 2)
