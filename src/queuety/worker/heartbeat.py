"""Renewing a worker's hold on its jobs, on a thread that waits behind nothing else."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable
from math import inf
from time import monotonic

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.store import controls, workers
from queuety.store.store import Store
from queuety.store.transaction import Transaction
from queuety.worker.inbox import Inbox, News
from queuety.worker.options import WorkOptions
from queuety.worker.outages import Outage

BEATS_PER_TIMEOUT = 10


class Heartbeat:
    def __init__(
        self,
        store: Store,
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
        self._is_enrolled = False
        self._has_started = False
        self._beat_at = -inf
        self._unbroken_since = inf
        self._stopped = threading.Event()

    def is_fresh(self) -> bool:
        """Whether nobody can have taken this worker for dead."""
        return monotonic() - self._beat_at < 0.8 * self._timeout

    def may_judge_others(self) -> bool:
        """After an outage everybody looks dead. They get as long to come back as we have had."""
        now = monotonic()
        is_steady = now - self._beat_at < self._timeout / 2
        return is_steady and now - self._unbroken_since >= self._timeout

    def run(self) -> None:
        pause = 0.0
        while not self._stopped.wait(pause):
            try:
                pause = self._beat()
            except DatabaseError as error:
                is_hopeless = self._options.burst or not isinstance(error, DatabaseUnavailable)
                if is_hopeless and not self._has_started:
                    raise
                self._unbroken_since = inf
                pause = min(self._outage.pause_after(error), self._timeout / BEATS_PER_TIMEOUT)
        if self._is_enrolled:
            self._store.write(workers.leave, self.worker_id)

    def stop(self) -> None:
        self._stopped.set()

    def _beat(self) -> float:
        began = monotonic()
        if not self._is_enrolled:
            self._store.write(self._enrol)
            self._is_enrolled = self._has_started = True
        elif not self._store.write(workers.renew, self.worker_id, self._count_processes()):
            self._is_enrolled, self._beat_at, self.worker_id = False, -inf, _new_id()
            self._inbox.post(News.EVICTED)
            return 0
        was_fresh = self.is_fresh()
        if monotonic() - self._beat_at > self._timeout / 2 or self._unbroken_since == inf:
            self._unbroken_since = monotonic()
        self._beat_at = began
        if not was_fresh:
            self._inbox.post(News.WAKE)
        return self._timeout / BEATS_PER_TIMEOUT

    def _enrol(self, tx: Transaction) -> None:
        options = self._options
        workers.enrol(tx, self.worker_id, options.queues, options.min_workers, options.concurrency)
        if not self._has_started:
            controls.store_budgets(tx)


def _new_id() -> int:
    return secrets.randbits(52)  # exact in a browser's numbers too
