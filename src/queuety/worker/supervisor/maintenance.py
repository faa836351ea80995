"""Maintenance that any worker does, in bounded slices that are safe to do twice."""

from __future__ import annotations

import logging
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from queuety.core.extension import Task
from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import bulk_cancel, recovery
from queuety.store.jobs.purging import Purge
from queuety.store.limits import holds
from queuety.store.orchestration import retention
from queuety.store.queries import stats
from queuety.store.streams import deleting
from queuety.worker.options import WorkOptions
from queuety.worker.supervisor.heartbeat import BEATS_PER_TIMEOUT, Heartbeat

if TYPE_CHECKING:
    from queuety.core import Core

UNSERVED_CHECK_EVERY = 10.0

logger = logging.getLogger("queuety.worker")


class Maintenance:
    def __init__(self, core: Core, options: WorkOptions, heartbeat: Heartbeat) -> None:
        self._core = core
        self._heartbeat = heartbeat
        self._unserved: set[str] = set()
        self._retention = core.settings.retention_days * 86400
        self._job_purge = Purge(core.store, core.settings.retention_days)
        self._purge_every = min(max(self._job_purge.shortest_age / 10, 0.5), 60)
        self._job_producers: list[Task] = [
            task for extension in core.extensions for task in extension.tasks(core, options.burst)
        ]
        self._job_producers.append(self._continue_bulk_cancels)
        tasks = [*self._job_producers, self._recover]
        if not options.in_process:
            tasks += [
                self._purge,
                self._purge_owners,
                self._purge_holds,
                self._purge_streams,
                deleting.OrphanSearch(core.store),
                self._warn_of_unserved_queues,
            ]

        self._due_at = dict.fromkeys(tasks, 0.0)

    def run_due(self) -> float:
        """Gives the seconds until the next is due."""
        for task, due_at in self._due_at.items():
            if due_at <= monotonic():
                self._due_at[task] = monotonic() + 1  # one that fails must not hold up the jobs
                try:
                    self._due_at[task] = task() + monotonic()
                except DatabaseError as error:
                    is_outage = isinstance(error, DatabaseUnavailable)  # which has its own warning
                    level = logging.DEBUG if is_outage else logging.WARNING
                    logger.log(level, "Maintenance is put off: %s", error)
                    break
        return min(self._due_at.values(), default=inf) - monotonic()

    def catch_up(self) -> None:
        """Do all that is due of the tasks that lead to jobs."""
        while min(task() for task in self._job_producers) <= 0:
            pass

    def _continue_bulk_cancels(self) -> float:
        return (
            0
            if bulk_cancel.continue_bulk_cancels(self._core.store)
            else self._core.settings.worker_sleep
        )

    def _recover(self) -> float:
        store = self._core.store
        is_real_time = not self._core.clock_offset  # by a test's clock, live workers look dead
        is_due = is_real_time and store.read(recovery.is_due, self._heartbeat.contact())
        if is_due and (count := store.write(self._recover_if_still_steady)):
            logger.warning("Recovered %d jobs from a worker that fell silent", count)
        return store.settings.stale_timeout / BEATS_PER_TIMEOUT

    def _recover_if_still_steady(self, tx: Transaction) -> int:
        """While we waited for SQLite's write lock, no worker could renew its heartbeat."""
        return recovery.recover_as_worker(tx, self._heartbeat.contact())

    def _purge(self) -> float:
        _, has_more = self._job_purge.run_slice()
        return 0 if has_more else self._purge_every

    def _purge_owners(self) -> float:
        is_full = retention.purge_slice(self._core.store, self._retention)
        return 0 if is_full else self._purge_every

    def _purge_holds(self) -> float:
        if names := self._core.store.read(holds.ended):
            self._core.store.write(holds.purge, names)
        return 0 if len(names) == holds.SLICE else self._purge_every

    def _purge_streams(self) -> float:
        return 0 if deleting.purge_slice(self._core.store) else self._purge_every

    def _warn_of_unserved_queues(self) -> float:
        unserved = set(self._core.store.read(stats.unserved_queues))
        for queue in sorted(unserved - self._unserved):
            logger.warning("Jobs are waiting on the queue %r, which no worker serves", queue)
        self._unserved = unserved
        return UNSERVED_CHECK_EVERY
