"""How many executors there should be, between `--min-workers` and `--max-workers`."""

from __future__ import annotations

from collections.abc import Sequence

from queuety.worker.member import Member
from queuety.worker.memory import Memory
from queuety.worker.options import WorkOptions

GROW_AFTER = 0.25  # seconds with a backlog, for each new executor
SHRINK_AFTER = 5.0  # seconds that an executor has been idle


class Scaling:
    def __init__(self, options: WorkOptions, memory: Memory) -> None:
        self.size = options.min_workers
        self._options = options
        self._memory = memory
        self._backlog_since: float | None = None

    @property
    def can_grow(self) -> bool:
        return self.size < self._options.max_workers

    def note_backlog(self, has_backlog: bool, now: float) -> None:
        self._backlog_since = (self._backlog_since or now) if has_backlog else None

    def adjust(self, members: Sequence[Member], now: float) -> None:
        if self._backlog_since is not None:
            self._grow(members, now - self._backlog_since, now)
        elif self.size > self._options.min_workers:
            self._shrink(members, now)

    def _grow(self, members: Sequence[Member], backlog_age: float, now: float) -> None:
        if self.can_grow and backlog_age > GROW_AFTER and all(m.is_ready for m in members):
            largest = max((member.host.megabytes() for member in members), default=0)
            if self._memory.spare_megabytes(now) > largest:
                self.size += 1
            self._backlog_since = now

    def _shrink(self, members: Sequence[Member], now: float) -> None:
        for member in members:
            if member.is_ready and member.is_idle and now - member.moved_at > SHRINK_AFTER:
                member.retire(now)
                self.size -= 1
                return
