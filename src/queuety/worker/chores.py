"""Upkeep that any worker does, in bounded slices that are safe to do twice."""

from __future__ import annotations

import logging
from collections.abc import Callable
from math import inf
from pkgutil import resolve_name
from time import monotonic
from typing import TYPE_CHECKING, TypeAlias

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.store import census, manage, recalls, recovery, retention
from queuety.store.transaction import Transaction
from queuety.worker.heartbeat import BEATS_PER_TIMEOUT, Heartbeat
from queuety.worker.options import WorkOptions

if TYPE_CHECKING:
    from queuety.core import Core

Chore: TypeAlias = Callable[[], float]  # does a slice, and gives the seconds until its next

# The chores of what is built on jobs, each made by `factory(core, burst)`. They lead to jobs, so a
# burst or a flush does them once more before it ends.
_TIMELY = ("queuety.schedules.firing:Firing", "queuety.workflows.timers:Timers")

UNSERVED_CHECK_EVERY = 10.0

logger = logging.getLogger("queuety.worker")


class Chores:
    def __init__(self, core: Core, options: WorkOptions, heartbeat: Heartbeat) -> None:
        self._core = core
        self._heartbeat = heartbeat
        self._unserved: set[str] = set()
        self._retention = core.settings.retention_days * 86400
        self._purge_every = min(max(self._retention / 10, 0.5), 60)
        self._timely: list[Chore] = [resolve_name(name)(core, options.burst) for name in _TIMELY]
        self._timely.append(self._recall)
        chores = list(self._timely)
        if not options.in_process:
            chores += [
                self._recover,
                self._purge,
                self._purge_owners,
                self._warn_of_unserved_queues,
            ]
        self._due_at = dict.fromkeys(chores, 0.0)

    def run_due(self) -> float:
        """Gives the seconds until the next is due."""
        for chore, due_at in self._due_at.items():
            if due_at <= monotonic():
                self._due_at[chore] = monotonic() + 1  # one that fails must not hold up the jobs
                try:
                    self._due_at[chore] = chore() + monotonic()
                except DatabaseError as error:
                    is_outage = isinstance(error, DatabaseUnavailable)  # which has its own warning
                    level = logging.DEBUG if is_outage else logging.WARNING
                    logger.log(level, "Upkeep is put off: %s", error)
                    break
        return min(self._due_at.values(), default=inf) - monotonic()

    def catch_up(self) -> None:
        """Do all that is due of the chores that lead to jobs."""
        while min(chore() for chore in self._timely) <= 0:
            pass

    def _recall(self) -> float:
        return 0 if recalls.do_owed(self._core.store) else self._core.settings.worker_sleep

    def _recover(self) -> float:
        store = self._core.store
        is_due = self._heartbeat.may_judge_others() and store.read(recovery.is_due)
        if is_due and (count := store.write(self._recover_if_still_steady)):
            logger.warning("Recovered %d jobs from a worker that fell silent", count)
        return store.settings.stale_timeout / BEATS_PER_TIMEOUT

    def _recover_if_still_steady(self, tx: Transaction) -> int:
        """While we waited for the write lock, nobody could renew a hold."""
        return recovery.recover(tx) if self._heartbeat.may_judge_others() else 0

    def _purge(self) -> float:
        if job_ids := self._core.store.read(manage.purgeable, self._retention):
            self._core.store.write(manage.purge, job_ids)
        return 0 if len(job_ids) == manage.SLICE else self._purge_every

    def _purge_owners(self) -> float:
        is_full = retention.purge_slice(self._core.store, self._retention)
        return 0 if is_full else self._purge_every

    def _warn_of_unserved_queues(self) -> float:
        unserved = set(self._core.store.read(census.unserved_queues))
        for queue in sorted(unserved - self._unserved):
            logger.warning("Jobs are waiting on the queue %r, which no worker serves", queue)
        self._unserved = unserved
        return UNSERVED_CHECK_EVERY
