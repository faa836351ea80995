"""Calling listeners for the supervisor, whose own threads must never wait for users' code."""

from __future__ import annotations

import logging
import threading
from queue import SimpleQueue

from queuety.events.listeners import Event, Listeners

MOST_WAITING = 10_000

logger = logging.getLogger("queuety.worker")


class ListenerThread:
    def __init__(self, listeners: Listeners) -> None:
        self._listeners = listeners
        self._events: SimpleQueue[Event | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="queuety-listeners", daemon=True)
        self._is_dropping = False

    def start(self) -> None:
        self._thread.start()

    def post(self, event: Event) -> None:
        waiting = self._events.qsize()
        if waiting < MOST_WAITING:
            self._events.put(event)
            self._is_dropping = self._is_dropping and waiting > 0
        elif not self._is_dropping:
            self._is_dropping = True
            logger.warning("Callbacks are %d events behind, so new events are dropped", waiting)

    def close(self, timeout: float) -> None:
        self._events.put(None)
        self._thread.join(timeout)
        if self._thread.is_alive():
            logger.warning("Leaving callbacks unfinished for %d events", self._events.qsize())

    def _run(self) -> None:
        while event := self._events.get():
            self._listeners.emit(event)
