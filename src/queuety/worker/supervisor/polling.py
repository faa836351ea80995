"""When the supervisor next looks for work: soon after it found some, and then ever more slowly."""

from __future__ import annotations

from typing import TYPE_CHECKING

from queuety.worker.supervisor.requests import Reply

if TYPE_CHECKING:
    from queuety.core import Core

QUICKEST = 0.002
SLOWEST_WHEN_EAGER = 0.1


class Polling:
    def __init__(self, core: Core) -> None:
        self.due_at = 0.0
        self._core = core
        self._interval = QUICKEST

    def quicken(self) -> None:
        self._interval = QUICKEST

    def wake(self, now: float) -> None:
        self.due_at, self._interval = now, QUICKEST

    def look_by(self, moment: float) -> None:
        self.due_at = min(self.due_at, moment)

    def plan(self, reply: Reply, now: float, *, is_eager: bool) -> None:
        """A worker is eager if its next poll decides whether it exits or adds executors."""
        assert reply.due_work
        claimed = reply.written.claimed
        has_more = reply.written.has_woken or reply.is_in_doubt or bool(claimed and claimed.more)
        slowest = self._core.settings.worker_sleep / self._core.store.dialect.polls_per_sleep
        if is_eager:
            slowest = min(slowest, SLOWEST_WHEN_EAGER)
        waits = (self._interval, slowest, reply.due_work.quiet_for, reply.next_maintenance_in)
        self.look_by(now if has_more else now + max(min(waits), 0.001))
        self._interval = min(self._interval * 2, slowest)
