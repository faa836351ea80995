"""How many executors there should be, between `--min-workers` and `--max-workers`."""

from __future__ import annotations

from collections.abc import Sequence

from queuety.worker.options import WorkOptions
from queuety.worker.pool.executor_handle import ExecutorHandle
from queuety.worker.pool.memory import Memory

GROW_AFTER = 0.25  # seconds with a backlog before the pool doubles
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

    def adjust(self, executors: Sequence[ExecutorHandle], now: float) -> None:
        if self._backlog_since is not None:
            self._grow(executors, now - self._backlog_since, now)
        elif self.size > self._options.min_workers:
            self._shrink(executors, now)

    def _grow(self, executors: Sequence[ExecutorHandle], backlog_age: float, now: float) -> None:
        if not all(executor.is_ready for executor in executors):
            self._backlog_since = now  # those that are starting may be enough
        elif self.can_grow and backlog_age > GROW_AFTER:
            largest = max([1, *(executor.host.megabytes() for executor in executors)])
            affordable = max(int(self._memory.spare_megabytes(now) / largest), 0)
            self.size += min(self.size, affordable, self._options.max_workers - self.size)
            self._backlog_since = now

    def _shrink(self, executors: Sequence[ExecutorHandle], now: float) -> None:
        for executor in executors:
            if executor.is_ready and executor.is_idle and now - executor.moved_at > SHRINK_AFTER:
                executor.retire(now)
                self.size -= 1
                return
