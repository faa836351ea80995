"""A dispatch that is on its way to the database, which a task can await without a thread."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from threading import RLock

from queuety.dispatch.group_commit import Group
from queuety.dispatch.handle import JobHandle
from queuety.support.threads import in_thread


class Submission:
    """`finish` waits for the group, tells the listeners and gives the handle. It is called once."""

    def __init__(self, group: Group, finish: Callable[[], JobHandle], has_listeners: bool) -> None:
        self.finish = finish
        self.error: Exception | None = None
        self._group = group
        self._has_listeners = has_listeners
        self._handle: JobHandle | None = None
        self._finishing = RLock()

    def result(self) -> JobHandle:
        self._settle()
        if self._handle is None:
            assert self.error
            raise self.error
        return self._handle

    async def aresult(self) -> JobHandle:
        import asyncio

        try:
            await self._group.ended()
            if self._has_listeners:  # they may block
                await in_thread(self._settle)
        except asyncio.CancelledError:
            # The job is written all the same, so its listeners must hear of it.
            with suppress(RuntimeError):  # the loop is shutting down
                asyncio.get_running_loop().run_in_executor(None, copy_context().run, self._settle)
            raise
        return self.result()

    def _settle(self) -> None:
        with self._finishing:
            if self._handle is None and self.error is None:
                try:
                    self._handle = self.finish()
                except Exception as error:
                    self.error = error
