"""Letting the dispatches that one process makes at the same time share an insert and a commit.

A few writes may be under way at once. Dispatches that come meanwhile join a group, which is written
as soon as one of those ends. So nobody waits for company, and groups grow with the load.

A group is written by a thread of ours, since a caller's may be interrupted by a timeout or Ctrl-C.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from threading import Condition, Event, Thread, get_ident
from time import monotonic
from typing import TYPE_CHECKING

from queuety.dispatch.protocol import DispatchCore
from queuety.errors import DatabaseError
from queuety.jobs.drafts import Draft

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Future

    from queuety.store.store import Store

LARGEST_SHARED_PAYLOAD = 16_384  # characters
WRITES_AT_ONCE = 3  # on a server. SQLite has one writer.
STALLED_AFTER = 0.1  # seconds. Nobody waits longer than this for another's write.
MOST_THREADS = 8
IDLE_THREAD_LASTS = 1.0


def can_share(draft: Draft) -> bool:
    """Not if it may wait for a lock, as on a unique key or a parent, or is slow to send."""
    may_wait = draft.unique_key or draft.after or (draft.policy and draft.debounce)
    return not may_wait and len(draft.payload) <= LARGEST_SHARED_PAYLOAD


class Group:
    """Jobs that are written together, and those who wait for them."""

    def __init__(self) -> None:
        self.drafts: list[Draft] = []
        self._outcomes: Sequence[int | BaseException] = []
        self._ended = Event()
        self._futures: list[Future[None]] = []

    def id_at(self, position: int) -> int:
        """Wait for the commit, and give a job's id."""
        self._ended.wait()
        outcome = self._outcomes[position]
        if isinstance(outcome, DatabaseError):
            # A copy, or each caller would add to the traceback of the others.
            raise copy(outcome) from outcome.__cause__
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    async def ended(self) -> None:
        import asyncio

        future = asyncio.get_running_loop().create_future()
        self._futures.append(future)  # before the check, so that `end` cannot miss it
        if not self._ended.is_set():
            await future

    def end(self, outcomes: Sequence[int | BaseException]) -> None:
        self._outcomes = outcomes
        self._ended.set()
        by_loop: dict[AbstractEventLoop, list[Future[None]]] = defaultdict(list)
        for future in list(self._futures):
            by_loop[future.get_loop()].append(future)
        for loop, futures in by_loop.items():
            with suppress(RuntimeError):  # the loop is closed
                loop.call_soon_threadsafe(_resolve, futures)


class GroupCommit:
    def __init__(self, core: DispatchCore) -> None:
        self._core = core
        self._reset()

    def _reset(self) -> None:
        """A forked child has none of its parent's threads, and must not write their jobs."""
        self._changed = Condition()
        self._open: Group | None = None
        self._writing: dict[int, float] = {}  # by thread, when its write began
        self._threads = self._busy_threads = 0
        self._pid = os.getpid()

    def write(self, store: Store, draft: Draft) -> int:
        """Write a job and give its id: on this thread, unless others are in the way."""
        if self._pid != os.getpid():
            self._reset()
        thread = get_ident()
        if self._should_join(thread):
            try:
                group, position = self.join(draft)
            except RuntimeError:  # no thread can be started, as when Python is exiting
                pass
            else:
                return group.id_at(position)
        try:
            self._writing[thread] = monotonic()
            return store.enqueue_alone(draft)
        finally:
            self._writing.pop(thread, None)
            if self._open:
                with self._changed:
                    self._changed.notify()

    def join(self, draft: Draft) -> tuple[Group, int]:
        """Add a job to the next group, without waiting. Gives the group and the job's position."""
        if self._pid != os.getpid():
            self._reset()
        with self._changed:
            if self._open is None:
                if self._busy_threads >= self._threads < MOST_THREADS:
                    Thread(target=self._serve, name="queuety-dispatch", daemon=True).start()
                    self._threads += 1
                self._changed.notify()
                self._open = Group()
            self._open.drafts.append(draft)
            return self._open, len(self._open.drafts) - 1

    def _should_join(self, thread: int) -> bool:
        if not (self._open or self._writing):
            return False
        # A signal handler must not wait for the write that it interrupted. And if all our threads
        # are stuck, a group would wait out their `database_timeout` before its own.
        if thread in self._writing or self._busy_threads >= MOST_THREADS:
            return False
        if self._changed._is_owned():  # type: ignore[attr-defined]
            return False  # a signal handler again: no group is written until it returns
        return self._open is not None or self._time_to_wait() > 0

    def _time_to_wait(self) -> float:
        """The longest that it can be until another write may begin."""
        most = 1 if self._core.settings.database_url.kind == "sqlite" else WRITES_AT_ONCE
        began = sorted(self._writing.copy().values())
        return began[-most] + STALLED_AFTER - monotonic() if len(began) >= most else 0

    def _serve(self) -> None:
        while group := self._take():
            outcomes = self._write_group(group.drafts)
            with self._changed:
                del self._writing[get_ident()]
                self._busy_threads -= 1
            group.end(outcomes)

    def _take(self) -> Group | None:
        """Wait until there is a group and it may be written. None if this thread should end."""
        with self._changed:
            while self._open is None or (wait := self._time_to_wait()) > 0:
                if self._open is not None:
                    self._changed.wait(wait)
                elif not self._changed.wait(IDLE_THREAD_LASTS) and self._open is None:
                    self._threads -= 1
                    return None
            group, self._open = self._open, None
            self._writing[get_ident()] = monotonic()
            self._busy_threads += 1
            return group

    def _write_group(self, drafts: list[Draft]) -> Sequence[int | BaseException]:
        try:
            store = self._core.store
            if len(drafts) == 1:
                return [store.enqueue_alone(drafts[0])]
            return store.enqueue_group(drafts)
        except BaseException as error:  # this thread must live to tell those who wait
            return [error] * len(drafts)


def _resolve(futures: Iterable[Future[None]]) -> None:
    for future in futures:
        if not future.done():  # or its task was cancelled
            future.set_result(None)
