"""The one event loop on which an executor runs its async jobs and hooks."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from typing import Any, TypeVar

from queuety.worker.executor.pool_calls import track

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

    def start(self, coroutine: Coroutine[Any, Any, None], context: Context) -> None:
        """Run it as a task in `context`, which no thread may have entered."""
        self._loop.call_soon_threadsafe(self._create_task, coroutine, context)

    def run(self, awaitable: Awaitable[T], context: Context) -> T:
        """As `start`, but wait for it, and give what it returns or raise what it raises."""
        ended: Future[T] = Future()

        async def relay() -> None:
            try:
                ended.set_result(await awaitable)
            except BaseException as error:
                ended.set_exception(error)

        self.start(relay(), context)
        return ended.result()

    def close(self) -> None:
        self._closing = True
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def _create_task(self, coroutine: Coroutine[Any, Any, None], context: Context) -> None:
        task = self._loop.create_task(coroutine, context=context)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop()  # so that leaving the block cancels what jobs have left behind
            while not self._closing:
                with suppress(SystemExit, KeyboardInterrupt):  # from a task that a job started
                    self._loop.run_forever()


class _JobThreads(ThreadPoolExecutor):
    """Serves `asyncio.to_thread`. It tracks its own calls, since a flush tracks no other pool's."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return track(super().submit(fn, *args, **kwargs))
