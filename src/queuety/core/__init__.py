"""What one app holds. The facade and the worker both work through it."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from queuety.config.settings import Settings
from queuety.core.extension import Extension
from queuety.dispatch.dispatcher import Dispatcher
from queuety.events.listeners import JobEvent, Listeners
from queuety.jobs.registry import Registry
from queuety.serialization import Keyring
from queuety.support.extras import require_posix

if TYPE_CHECKING:
    from queuety.app import Queuety
    from queuety.jobs.attempts import Assignment
    from queuety.store.db.transaction import Transaction
    from queuety.store.jobs.state_change import StateChange
    from queuety.store.store import Store

logger = logging.getLogger("queuety")


class Core:
    def __init__(
        self,
        app: Queuety,
        settings: Settings,
        middleware: Sequence[object],
        extensions: Sequence[Extension],
    ) -> None:
        self.app = app
        self.settings = settings
        self.middleware = middleware
        self.extensions = extensions
        factories = [extension.handler for extension in extensions]
        self.registry = Registry(factories, Keyring(settings.encryption_keys))
        self.dispatcher = Dispatcher(self)
        self.listeners = Listeners()
        self.schedules: dict[str, Any] = {}  # those declared in code, by name
        self.clock_offset: float = 0.0  # how far a test has moved the clock
        # The transaction that a dispatch joins when it names none.
        self.find_connection: Callable[[], object] | None = None
        # Entered round each attempt, in the thread or task that runs it.
        self.attempt_contexts: list[Callable[[Assignment], AbstractContextManager[object]]] = []
        # From the flags that `queuety work` was given, to those that it works with.
        self.adjust_work_flags: Callable[[dict[str, Any]], dict[str, Any]] | None = None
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
        self.registry.keyring.replace(settings.encryption_keys)
        self._stores.clear()

    def check_may_spawn(self) -> None:
        """An integration raises here if executors could not reach what this process sees."""

    def close(self) -> None:
        for opened in self._stores.values():
            opened.close()

    def _open_store(self) -> Store:
        require_posix()
        from queuety.store.store import Store  # This is where SQLAlchemy is first imported.

        observers = {kind: one.observe for one in self.extensions for kind in one.owner_kinds}
        return Store(self.settings, lambda: self.clock_offset, self._announce, observers)

    def _announce(self, tx: Transaction) -> None:
        for change in tx.setbacks:
            self._announce_setback(change)
        for written, drafts in tx.follow_ups:
            self.dispatcher.announce(written.ids, drafts, written.duplicates)
        for event in tx.run_events:
            self.listeners.emit(event)

    def _announce_setback(self, change: StateChange) -> None:
        assert change.state is not None
        name = change.state.name.lower() if change.state.is_finished else "retrying"
        job, error = change.job, change.failure.as_error() if change.failure else None
        if name == "buried":
            logger.warning("Job %d (%s) is buried: %s", job.id, job.handler, error)
        if name in self.listeners.by_event:
            queue = change.queue or job.queue
            event = JobEvent(name, job.id, job.handler, queue, job.attempts, error=error)
            self.listeners.emit(event._with_payload(lambda: self.store.payload(job.id)))
