"""Renewing a worker's heartbeat, on a thread that waits behind nothing else."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable
from math import inf
from time import monotonic

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.store.cluster import controls, workers
from queuety.store.db.database import Database
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.recovery import Contact
from queuety.worker.options import WorkOptions
from queuety.worker.protocol import FRESH_SHARE
from queuety.worker.supervisor.inbox import Inbox, Notice
from queuety.worker.supervisor.outages import Outage

BEATS_PER_TIMEOUT = 10


class Heartbeat:
    def __init__(
        self,
        store: Database,
        options: WorkOptions,
        inbox: Inbox,
        outage: Outage,
        count_processes: Callable[[], int],
    ) -> None:
        self.worker_id = _new_id()
        self._store = store
        self._options = options
        self._inbox = inbox
        self._outage = outage
        self._count_processes = count_processes
        self._timeout = store.settings.stale_timeout
        self._is_registered = False
        self.has_started = False
        self._beat_at = -inf
        self._unbroken_since = inf
        self._has_waited = False
        self._stopped = threading.Event()

    def is_fresh(self) -> bool:
        """Whether nobody can have taken this worker for dead."""
        return monotonic() - self._beat_at < FRESH_SHARE * self._timeout

    def contact(self) -> Contact:
        """After an outage every worker looks dead, so our own heartbeat must be steady first."""
        now = monotonic()
        if now - self._beat_at >= self._timeout / 2:
            return Contact.BROKEN
        if now - self._unbroken_since >= self._timeout:
            return Contact.ESTABLISHED
        return Contact.BROKEN if self._has_waited else Contact.NEW

    def run(self) -> None:
        pause = 0.0
        while not self._stopped.wait(pause):
            try:
                pause = self._beat()
            except DatabaseError as error:
                is_hopeless = self._options.burst or not isinstance(error, DatabaseUnavailable)
                if is_hopeless and not self.has_started:
                    raise
                self._unbroken_since, self._has_waited = inf, True
                pause = min(self._outage.pause_after(error), self._timeout / BEATS_PER_TIMEOUT)
        if self._is_registered:
            self._store.write(workers.leave, self.worker_id)

    def stop(self) -> None:
        self._stopped.set()

    def _beat(self) -> float:
        began = monotonic()
        if not self._is_registered:
            self._store.schema.require_current()
            self._store.write(self._register)
            self._is_registered = self.has_started = True
        elif not self._store.write(workers.renew, self.worker_id, self._count_processes()):
            self._is_registered, self._beat_at, self.worker_id = False, -inf, _new_id()
            self._inbox.post(Notice.EVICTED)
            return 0
        was_fresh = self.is_fresh()
        is_first = self._unbroken_since == inf
        was_kept_out = monotonic() - (began if is_first else self._beat_at) > self._timeout / 2
        if is_first or was_kept_out:
            self._unbroken_since = monotonic()
        self._has_waited |= was_kept_out
        self._beat_at = began
        if not was_fresh:
            self._inbox.post(Notice.WAKE)
        return self._timeout / BEATS_PER_TIMEOUT

    def _register(self, tx: Transaction) -> None:
        options = self._options
        workers.register(
            tx,
            self.worker_id,
            options.queues,
            options.min_workers,
            options.concurrency,
            options.queue_order,
        )
        if not self.has_started:
            controls.store_budgets(tx)


def _new_id() -> int:
    return secrets.randbits(52)  # so that JavaScript can hold the id exactly
