"""What one app holds. The facade and the worker both work through it."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from queuety import store
from queuety.dispatch.outbox import Outbox
from queuety.events import JobEvent, Listeners
from queuety.jobs.registry import Registry
from queuety.settings import Settings

if TYPE_CHECKING:
    from queuety.app import Queuety
    from queuety.jobs.attempts import Assignment
    from queuety.store.moves import Move
    from queuety.store.store import Store
    from queuety.store.transaction import Transaction

logger = logging.getLogger("queuety")


class Core:
    def __init__(self, app: Queuety, settings: Settings, middleware: Sequence[object]) -> None:
        self.app = app
        self.settings = settings
        self.middleware = middleware
        self.registry = Registry()
        self.outbox = Outbox(self)
        self.listeners = Listeners()
        self.schedules: dict[str, Any] = {}  # those declared in code, by name
        self.clock_offset = 0.0  # how far a test has moved the clock
        # The transaction that a dispatch joins when it names none.
        self.find_connection: Callable[[], object] | None = None
        # Entered round each attempt, in the thread or task that runs it.
        self.surroundings: list[Callable[[Assignment], AbstractContextManager[object]]] = []
        self.startup_hooks: list[Callable[[], object]] = []
        self.shutdown_hooks: list[Callable[[], object]] = []
        self._stores: dict[int, Store] = {}

    @property
    def store(self) -> Store:
        # setdefault, not a lock, which a fork could leave held. A store is inert until used.
        return self._stores.get(0) or self._stores.setdefault(0, self._open_store())

    def reconfigure(self, settings: Settings) -> None:
        self.close()
        self.settings = settings
        self._stores.clear()

    def check_may_spawn(self) -> None:
        """An integration raises here if executors could not reach what this process sees."""

    def close(self) -> None:
        for opened in self._stores.values():
            opened.close()

    def _open_store(self) -> Store:
        return store.store.Store(self.settings, lambda: self.clock_offset, self._announce)

    def _announce(self, tx: Transaction) -> None:
        for move in tx.burials:
            self._announce_burial(move)
        for written, drafts in tx.follow_ups:
            self.outbox.announce(written.ids, drafts, written.duplicates)

    def _announce_burial(self, move: Move) -> None:
        job, error = move.job, move.failure.as_error() if move.failure else None
        logger.warning("Job %d (%s) is buried: %s", job.id, job.handler, error)
        self.listeners.emit(
            JobEvent("buried", job.id, job.handler, job.queue, job.attempts, error=error)
        )
