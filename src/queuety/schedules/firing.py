"""Turning ticks into jobs.

A row says only how far its ticks have been dealt with. Each worker works out the next from its own
declaration, so old and new code can share a row through a deploy, and a tick still makes one job.
"""

from __future__ import annotations

import logging
from math import inf
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfoNotFoundError

from queuety.jobs.drafts import Draft
from queuety.schedules.declaration import Declaration, decode_draft, encode_draft
from queuety.schedules.timing import Timing, decode_timing
from queuety.store import schedules
from queuety.store.enqueue import enqueue_follow_ups
from queuety.store.schedules import ScheduleRow
from queuety.store.transaction import Transaction

if TYPE_CHECKING:
    from queuety.core import Core

logger = logging.getLogger("queuety.worker")


class Firing:
    """The chore. A burst fires only the ticks due when it began, or it might never end."""

    def __init__(self, core: Core, burst: bool) -> None:
        self._core = core
        self._burst = burst
        self._horizon = inf
        self._drafts: dict[str, Draft] = {}  # of the declarations that have been stored
        self._unknown_zones: set[str] = set()

    def __call__(self) -> float:
        rows = {row.name: row for row in self._core.store.read(schedules.read_all)}
        if not (rows or self._core.schedules):
            return self._core.settings.worker_sleep
        now = self._core.store.read(Transaction.read_clock)
        if self._burst:
            self._horizon = min(self._horizon, now)
        for name, declared in list(self._core.schedules.items()):
            rows[name] = self._keep_declared(declared, rows.get(name), now)
        ticks = [self._tend(row, min(now, self._horizon)) for row in rows.values()]
        waits = [tick - now for tick in ticks if tick > now]
        return min(self._core.settings.worker_sleep, self._core.settings.stale_timeout / 4, *waits)

    def _keep_declared(
        self, declared: Declaration, row: ScheduleRow | None, now: float
    ) -> ScheduleRow:
        renew_by = now + self._core.settings.stale_timeout / 2
        if row and declared.name in self._drafts and (row.declared_until or 0) > renew_by:
            return row
        if row and row.declared_until is None:
            logger.warning("The schedule %r in code replaces the one added by hand", row.name)
        job = self._drafts.get(declared.name) or declared.draft()
        row = self._core.store.write(_store_declared, declared, job, now - declared.age)
        self._drafts[declared.name] = job
        return row

    def _tend(self, row: ScheduleRow, now: float) -> float:
        """Fire it if it is due, and give the time of its next tick."""
        declared = self._core.schedules.get(row.name)
        if declared is None and row.declared_until is not None:
            return inf
        timing = declared.timing if declared else decode_timing(row.timing)
        if (tick := self._next_tick(row, timing)) > now:
            return tick
        store = self._core.store
        if timing.overlap == "buffer" and store.read(schedules.last_job_is_live, row):
            return inf
        store.write(_fire, row, timing, self._drafts.get(row.name), now)
        return timing.tick_after(timing.caught_up(row.counted_from, now))

    def _next_tick(self, row: ScheduleRow, timing: Timing) -> float:
        try:
            return timing.tick_after(row.counted_from)
        except ZoneInfoNotFoundError:
            if timing.timezone not in self._unknown_zones:
                self._unknown_zones.add(timing.timezone)
                logger.error("The time zone of schedule %r is unknown here", row.name)
            return inf


def enqueue_for(tx: Transaction, row: ScheduleRow, job: Draft) -> tuple[int, bool]:
    """Write a job of a locked schedule. Gives its id, and whether that is a live twin's."""
    [job_id], duplicates = enqueue_follow_ups(tx, [job])
    schedules.save(tx, row._replace(last_run_at=tx.now, last_job_id=job_id))
    return job_id, bool(duplicates)


def _fire(
    tx: Transaction, seen: ScheduleRow, timing: Timing, job: Draft | None, now: float
) -> None:
    row = schedules.lock(tx, seen.name)
    if row is None or row.counted_from != seen.counted_from:
        return  # another worker was first
    row = row._replace(counted_from=timing.caught_up(row.counted_from, max(now, tx.now)))
    if timing.overlap != "allow" and schedules.last_job_is_live(tx, row):
        if timing.overlap == "skip":
            schedules.save(tx, row)
        return
    job = job or decode_draft(schedules.jobs_of(tx, [row.name])[row.name])
    enqueue_for(tx, row, job)


def _store_declared(
    tx: Transaction, declared: Declaration, job: Draft, declared_at: float
) -> ScheduleRow:
    timing, until = declared.timing.encode(), tx.now + tx.store.settings.stale_timeout
    row = schedules.add_or_lock(tx, ScheduleRow(declared.name, timing, declared_at, until), "")
    # A new expression must not catch up on ticks from before it existed. An owed tick stays owed.
    is_new_cron = declared.timing.cron and row.timing != timing
    if is_new_cron and decode_timing(row.timing).tick_after(row.counted_from) > tx.now:
        row = row._replace(counted_from=max(row.counted_from, declared_at))
    row = row._replace(timing=timing, declared_until=until)
    schedules.save(tx, row, encode_draft(job))
    return row
