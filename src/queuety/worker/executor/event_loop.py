"""The one event loop on which an executor runs its async jobs and hooks."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from queuety.context import running_job
from queuety.worker.executor.attempt import Attempt

SPARE_THREADS = 32

T = TypeVar("T")


class EventLoop:
    """It has a thread of its own, so that async and `def` jobs can share an executor."""

    def __init__(self, concurrency: int) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(_JobThreads(concurrency + SPARE_THREADS, "queuety-helper"))
        self._tasks: set[asyncio.Task[None]] = set()  # the loop holds tasks only weakly
        self._closing = False
        self._thread = threading.Thread(target=self._serve, name="queuety-loop", daemon=True)
        self._thread.start()

    def start(self, coroutine: Coroutine[Any, Any, None]) -> None:
        self._loop.call_soon_threadsafe(self._create_task, coroutine)

    def run(self, coroutine: Coroutine[Any, Any, Any]) -> None:
        asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def close(self) -> None:
        self._closing = True
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def _create_task(self, coroutine: Coroutine[Any, Any, None]) -> None:
        task = self._loop.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop()  # so that leaving the block cancels what jobs have left behind
            while not self._closing:
                with suppress(SystemExit, KeyboardInterrupt):  # from a task that a job started
                    self._loop.run_forever()


class _JobThreads(ThreadPoolExecutor):
    """Serves `asyncio.to_thread`, and tells each attempt which calls are its own."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        call = super().submit(fn, *args, **kwargs)
        if isinstance(attempt := running_job.get(), Attempt):
            attempt.threads.add(call)
            call.add_done_callback(attempt.threads.discard)
        return call
