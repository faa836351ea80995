"""Running the queue on Django's own connection, for tests.

No other connection can see a `TestCase`'s rows, or a database in memory. On this one, jobs can be
read and flushed, and they roll back with the test.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, Any, cast

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.db import Error, connections

from queuety.jobs.context import running_job

if TYPE_CHECKING:
    from queuety.store.db.dialects.base import Dialect
    from queuety.store.db.transaction import Transaction
    from queuety.store.store import Store


class SharedConnection:
    def __init__(self, store: Store, database: Any) -> None:
        self.store = store
        self.database = database
        self._lock = threading.RLock()
        self._job: Any = None
        store.dialect = cast("Dialect", _SharedDialect(store.dialect, self))

    def attempt(self) -> _Attempt:
        return _Attempt(self)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """A flush's threads keep off the connection while a job runs, unless it waits for them."""
        while True:
            with self._lock:
                answer = getattr(self._job, "_answer", None)
                if self._job is None or running_job.get() or (answer and not answer.done()):
                    yield
                    return
            time.sleep(0.002)

    def hold_for(self, job: object) -> None:
        with self._lock:
            self._job = job

    def execute_alone(self, execute: Callable[..., object], *arguments: object) -> object:
        with self._lock:
            return execute(*arguments)


class _Attempt:
    """A job's database error spoils only the job, as it would outside a test."""

    def __init__(self, shared: SharedConnection) -> None:
        self._shared = shared
        self._database = shared.database

    def __enter__(self) -> None:
        with ExitStack() as stack:
            self._shared.hold_for(running_job.get())
            stack.callback(self._shared.hold_for, None)
            stack.enter_context(self._database.execute_wrapper(self._shared.execute_alone))
            if savepoint := self._database.savepoint():
                stack.callback(self._mend, savepoint)
            self._stack = stack.pop_all()

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    async def __aenter__(self) -> None:
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(ThreadSensitiveContext())
            self._database.inc_thread_sharing()
            stack.callback(self._database.dec_thread_sharing)
            await sync_to_async(connections.__setitem__)(self._database.alias, self._database)
            await sync_to_async(self.__enter__)()
            stack.push_async_callback(sync_to_async(self.__exit__))
            self._async_stack = stack.pop_all()

    async def __aexit__(self, *_: object) -> None:
        await self._async_stack.aclose()

    def _mend(self, savepoint: str) -> None:
        try:
            self._database.savepoint_commit(savepoint)
        except Error:
            self._database.set_rollback(False)
            self._database.savepoint_rollback(savepoint)


class _SharedDialect:
    """The real dialect, but for where its cursors come from."""

    listen = None

    def __init__(self, real: Dialect, shared: SharedConnection) -> None:
        self._real = real
        self._shared = shared

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    @contextmanager
    def reading(self) -> Iterator[Any]:
        database = self._shared.database
        with self._shared.turn(), self._real.explaining(database.Database.Error):
            if database.connection is None:
                database.ensure_connection()
            with (
                closing(database.connection.cursor()) as cursor,
                self._real.carrying_any_text(database.connection, cursor.execute),
            ):
                yield cursor

    @contextmanager
    def writing(self, *, begin: bool) -> Iterator[Any]:
        with self.reading() as cursor:
            cursor.execute("SAVEPOINT queuety_shared")
            try:
                yield cursor
            except BaseException:
                cursor.execute("ROLLBACK TO SAVEPOINT queuety_shared")
                raise
            finally:
                cursor.execute("RELEASE SAVEPOINT queuety_shared")

    def wake_after_commit(self, tx: Transaction) -> None:
        return None
