"""What the client-server databases share: a connection pool that survives forks and restarts."""

from __future__ import annotations

import os
import select
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import sqlalchemy
from sqlalchemy.pool import PoolProxiedConnection, QueuePool

from queuety.errors import DatabaseUnavailable
from queuety.settings import Settings
from queuety.store.dialects.base import Contention, Dialect

IDLE_CONNECTIONS = 5

# A forked child must not close these, even by letting go: that would hang up on its parent.
_inherited_pools: list[QueuePool] = []


class ServerDialect(Dialect):
    def __init__(self, settings: Settings, sql: sqlalchemy.Dialect, errors: type[Exception]):
        super().__init__(settings, sql)
        self._driver_errors = errors
        self._pid = os.getpid()
        self._pool = QueuePool(
            self.connect, IDLE_CONNECTIONS, max_overflow=-1, use_lifo=True, reset_on_return=None
        )

    @abstractmethod
    def connect(self) -> Any:
        """A new connection in autocommit mode."""

    @abstractmethod
    def socket_of(self, connection: Any) -> int: ...

    def begin(self, connection: Any, cursor: Any) -> None:
        cursor.execute("BEGIN")

    def reading(self) -> AbstractContextManager[Any]:
        return self.writing(begin=False)

    @contextmanager
    def writing(self, *, begin: bool) -> Iterator[Any]:
        with self.explaining(self._driver_errors):
            pooled = self._take_live_connection()
            connection: Any = pooled.dbapi_connection
            try:
                cursor = connection.cursor()
                if begin:
                    self.begin(connection, cursor)
                yield cursor
                if begin:
                    connection.commit()
            except BaseException as error:
                self._abandon(pooled, error)
                raise
            finally:
                pooled.close()

    def close(self) -> None:
        self._own_pool().dispose()

    def _own_pool(self) -> QueuePool:
        if self._pid != os.getpid():
            _inherited_pools.append(self._pool)
            self._pool, self._pid = self._pool.recreate(), os.getpid()
        return self._pool

    def _take_live_connection(self) -> PoolProxiedConnection:
        """An idle connection has nothing to read, unless the server has hung up."""
        for _ in range(IDLE_CONNECTIONS):
            pooled = self._own_pool().connect()
            poll = select.poll()
            poll.register(self.socket_of(pooled.dbapi_connection), select.POLLIN)
            if not poll.poll(0):
                return pooled
            pooled.invalidate()
        return self._pool.connect()

    def _abandon(self, pooled: PoolProxiedConnection, error: BaseException) -> None:
        """Roll back; or hang up, which rolls back too, if the connection is in any doubt."""
        lost = isinstance(error, DatabaseUnavailable) and not isinstance(error, Contention)
        if isinstance(error, Exception) and not lost and not isinstance(error, self._driver_errors):
            with suppress(self._driver_errors):
                pooled.rollback()
                return
        pooled.invalidate()
