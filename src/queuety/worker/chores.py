"""Upkeep that any worker does, in bounded slices that are safe to do twice."""

from __future__ import annotations

import logging
from collections.abc import Callable
from functools import partial
from math import inf
from pkgutil import resolve_name
from time import monotonic
from typing import TYPE_CHECKING, TypeAlias

from queuety.errors import DatabaseError
from queuety.store import census, manage, recovery
from queuety.worker.heartbeat import BEATS_PER_TIMEOUT, Heartbeat
from queuety.worker.options import WorkOptions

if TYPE_CHECKING:
    from queuety.core import Core

Chore: TypeAlias = Callable[[], float]  # does a slice, and gives the seconds until its next

# The chores of what is built on jobs, each `function(core) -> float`. A flush does the timely ones.
_TIMELY: tuple[str, ...] = ()
_TIDYING: tuple[str, ...] = ()

UNSERVED_CHECK_EVERY = 10.0

logger = logging.getLogger("queuety.worker")


class Chores:
    def __init__(self, core: Core, options: WorkOptions, heartbeat: Heartbeat) -> None:
        self._core = core
        self._heartbeat = heartbeat
        self._unserved: set[str] = set()
        named = _TIMELY if options.in_process else (*_TIMELY, *_TIDYING)
        chores: list[Chore] = [partial(resolve_name(name), core) for name in named]
        if not options.in_process:
            chores += [self._recover, self._purge, self._warn_of_unserved_queues]
        self._due_at = dict.fromkeys(chores, 0.0)

    def run_due(self) -> float:
        """Gives the seconds until the next is due."""
        for chore, due_at in self._due_at.items():
            if due_at <= monotonic():
                self._due_at[chore] = monotonic() + 1  # one that fails must not hold up the jobs
                try:
                    self._due_at[chore] = chore() + monotonic()
                except DatabaseError as error:
                    logger.warning("Upkeep is put off: %s", error)
                    break
        return min(self._due_at.values(), default=inf) - monotonic()

    def _recover(self) -> float:
        store = self._core.store
        is_due = self._heartbeat.may_judge_others() and store.read(recovery.is_due)
        if is_due and (count := store.write(recovery.recover)):
            logger.warning("Recovered %d jobs from a worker that fell silent", count)
        return store.settings.stale_timeout / BEATS_PER_TIMEOUT

    def _purge(self) -> float:
        retention = self._core.settings.retention_days * 86400
        if job_ids := self._core.store.read(manage.purgeable, retention):
            self._core.store.write(manage.purge, job_ids)
        return 0 if len(job_ids) == manage.SLICE else min(max(retention / 10, 0.5), 60)

    def _warn_of_unserved_queues(self) -> float:
        unserved = set(self._core.store.read(census.unserved_queues))
        for queue in sorted(unserved - self._unserved):
            logger.warning("Jobs are waiting on the queue %r, which no worker serves", queue)
        self._unserved = unserved
        return UNSERVED_CHECK_EVERY
