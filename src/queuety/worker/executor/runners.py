"""An executor's threads and its event loop, each started only when a job needs it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextvars import Context
from typing import TYPE_CHECKING

from queuety.worker.executor.interrupts import Interrupt, ThreadInterrupt

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

    from queuety.worker.executor.event_loop import EventLoop


class Runners:
    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._loop: EventLoop | None = None
        self._threads: ThreadPoolExecutor | None = None
        self._starting = threading.Lock()

    def loop(self) -> EventLoop:
        if self._loop is None:
            from queuety.worker.executor.event_loop import EventLoop

            with self._starting:
                self._loop = self._loop or EventLoop(self._concurrency)
        return self._loop

    def in_thread(self, context: Context, work: Callable[[Interrupt], None]) -> None:
        """Call `work` in a thread, and give it the means to interrupt that thread."""
        if self._threads is None:
            from concurrent.futures import ThreadPoolExecutor

            with self._starting:
                self._threads = self._threads or ThreadPoolExecutor(
                    self._concurrency, "queuety-job"
                )
        self._threads.submit(lambda: context.run(work, ThreadInterrupt()))

    def close(self) -> None:
        if self._threads:
            self._threads.shutdown()
        if self._loop:
            self._loop.close()
