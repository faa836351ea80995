"""Deciding when a worker fires which schedules.

A row says only how far its ticks have been dealt with. Each worker works out the next from its own
declaration, so old and new code can share a row through a deploy, and a tick still makes one job.

The rows are read once in `worker_sleep`. A copy that is out of date does no harm, because whether
a schedule is due is decided again under its lock.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Sequence
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.schedules import firing
from queuety.schedules.timing import Timing, unknown_in_timing
from queuety.store.cluster import releases
from queuety.store.db.transaction import Transaction
from queuety.store.orchestration import schedules
from queuety.store.orchestration.schedules import ScheduleRow

if TYPE_CHECKING:
    from queuety.core import Core

SLICE = 100
# A tick that comes soon after a firing waits, so that those close together share a transaction.
LONGEST_WAIT = 0.25
LONGEST_WAIT_OF_INTERVAL = 1 / 40

logger = logging.getLogger("queuety.worker")


class _Tick(NamedTuple):
    at: float
    may_wait: float
    row: ScheduleRow
    is_buffered: bool


class Scheduler:
    """A maintenance task. A burst fires only the ticks due when it began, or it might never end."""

    def __init__(self, core: Core, burst: bool) -> None:
        self._core = core
        self._burst = burst
        self._horizon = inf
        self._declared: dict[str, firing.Declared] = {}
        self._stored: set[str] = set()  # the declarations that this worker has written
        self._ticks: dict[str, _Tick] = {}  # the next of each schedule that it may fire
        self._read_again_at = -inf  # on the monotonic clock
        self._fired_at = -inf  # on the database's
        self._error: DatabaseError | None = None
        self._unknown_zones: set[str] = set()

    def __call__(self) -> float:
        settings, self._error = self._core.settings, None
        if self._burst or monotonic() >= self._read_again_at:
            if not self._read_rows():
                return settings.worker_sleep
            self._read_again_at = monotonic() + min(
                settings.worker_sleep, settings.stale_timeout / 4
            )
        now, started = self._core.store.read(Transaction.read_clock), monotonic()
        if self._burst:
            self._horizon = min(self._horizon, now)
        if self._next_firing() <= now or self._burst:
            self._fire_due(min(now, self._horizon))
        if self._error:
            raise self._error
        wait = self._read_again_at - started
        if not self._burst:
            wait = min(wait, self._next_firing() - now) - (monotonic() - started)
        return max(wait, 0.001)

    def _next_firing(self) -> float:
        moments = (max(tick.at, self._fired_at + tick.may_wait) for tick in self._ticks.values())
        return min(moments, default=inf)

    def _read_rows(self) -> bool:
        """Gives whether there are any schedules."""
        rows = {row.name: row for row in self._core.store.read(schedules.read_all)}
        self._ticks.clear()
        if self._core.schedules:
            self._keep_declared(rows)
        self._plan(rows.values())
        return bool(rows or self._core.schedules)

    def _keep_declared(self, rows: dict[str, ScheduleRow]) -> None:
        now = self._core.store.read(Transaction.read_clock)
        renew_by, names = now + self._core.settings.stale_timeout / 2, []
        for name, one in list(self._core.schedules.items()):
            row = rows.get(name)
            if row and name in self._stored and (row.declared_until or 0) > renew_by:
                continue
            if row and row.declared_until is None:
                logger.warning("The schedule %r in code replaces the one added by hand", name)
            job = self._declared[name].job if name in self._declared else one.draft()
            self._declared[name] = firing.Declared(one.timing, job, now - one.age)
            rows.pop(name, None)  # it is not fired unless it can be stored
            names.append(name)

        def store(names: Sequence[str]) -> None:
            declared = {name: self._declared[name] for name in names}
            stored = self._core.store.write(firing.store_declared, declared)
            rows.update({row.name: row for row in stored})
            self._stored.update(names)

        self._in_slices(store, sorted(names))

    def _fire_due(self, now: float) -> None:
        """A schedule that is not fired after all is left out until the rows are next read."""
        due = [self._ticks.pop(name) for name, tick in list(self._ticks.items()) if tick.at <= now]
        buffered = [tick.row for tick in due if tick.is_buffered]
        busy = self._core.store.read(firing.still_busy, buffered) if buffered else set()
        left: list[str] = []

        def fire(names: Sequence[str]) -> None:
            fired = self._core.store.write(firing.fire, names, self._declared, now)
            self._fired_at = now
            self._plan(fired.rows, after=now)
            left.extend(fired.left)

        self._in_slices(fire, [tick.row.name for tick in due if tick.row.name not in busy])
        self._in_slices(fire, left, size=1)

    def _in_slices(
        self, write: Callable[[Sequence[str]], None], names: Sequence[str], size: int = SLICE
    ) -> None:
        """A schedule that the database refuses fails alone. Its error is raised after the rest."""
        for start in range(0, len(names), size):
            some = names[start : start + size]
            try:
                write(some)
            except DatabaseUnavailable:
                raise
            except DatabaseError as error:
                if len(some) > 1:
                    self._in_slices(write, some, size=1)
                else:
                    self._error = error

    def _plan(self, rows: Iterable[ScheduleRow], after: float = -inf) -> None:
        for row in rows:
            if row.declared_until is None and (unknown := unknown_in_timing(row.timing)):
                releases.report_left(self._core.store, f"The schedule {row.name!r}", unknown)
            timing = firing.timing_of(row, self._declared)
            if timing and (at := self._next_tick(row, timing)) > after:
                may_wait = min(LONGEST_WAIT, (timing.every or inf) * LONGEST_WAIT_OF_INTERVAL)
                self._ticks[row.name] = _Tick(at, may_wait, row, timing.overlap == "buffer")

    def _next_tick(self, row: ScheduleRow, timing: Timing) -> float:
        if timing.lacks_zone and timing.timezone not in self._unknown_zones:
            self._unknown_zones.add(timing.timezone)
            logger.error("The time zone of schedule %r is unknown here", row.name)
        return timing.tick_after(row.counted_from)
