"""A sync-only middleware round an async job: it gets a thread, whose `next` waits for the loop."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from contextvars import copy_context
from typing import Any

from queuety.middleware.attempt import AsyncNext, Next

# Errors travel as values: a future would mangle CancelledError, and SystemExit would stop the loop.
Ending = tuple[Any, BaseException | None]


async def run_in_thread(handle: Callable[[Any, Next], Any], inner: AsyncNext, job: Any) -> Any:
    return await _Bridge(inner).run(handle, job)


class _Bridge:
    def __init__(self, inner: AsyncNext) -> None:
        self._inner = inner
        self._loop = asyncio.get_running_loop()
        self._loop_thread = threading.get_ident()
        self._ended: asyncio.Future[Ending] = self._loop.create_future()
        self._inner_task: asyncio.Task[Any] | None = None
        self._cancelled = False

    async def run(self, handle: Callable[[Any, Next], Any], job: Any) -> Any:
        arguments = (self._call, handle, job)
        threading.Thread(target=copy_context().run, args=arguments, daemon=True).start()
        while not self._ended.done():  # the attempt is not over until the thread is
            try:
                await asyncio.shield(self._ended)
            except asyncio.CancelledError:
                self._cancelled = True
                if self._inner_task:
                    self._inner_task.cancel()
        result = _unwrap(self._ended.result())
        if self._cancelled and asyncio.iscoroutine(result):
            result.close()
            raise asyncio.CancelledError
        return result

    def _call(self, handle: Callable[[Any, Next], Any], job: Any) -> None:
        try:
            ending: Ending = handle(job, self._next), None
        except BaseException as error:
            ending = None, error
        self._loop.call_soon_threadsafe(self._ended.set_result, ending)

    def _next(self, job: Any) -> Any:
        if threading.get_ident() == self._loop_thread:  # from a coroutine that the layer returned
            return self._inner(job)
        return _unwrap(asyncio.run_coroutine_threadsafe(self._enter(job), self._loop).result())

    async def _enter(self, job: Any) -> Ending:
        if self._cancelled:
            return None, asyncio.CancelledError()
        self._inner_task = asyncio.current_task()
        try:
            return await self._inner(job), None
        except BaseException as error:
            return None, error


def _unwrap(ending: Ending) -> Any:
    result, error = ending
    if error is not None:
        raise error
    return result
