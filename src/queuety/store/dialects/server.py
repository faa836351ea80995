"""What the client-server databases share: transactions on pooled connections."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import sqlalchemy

from queuety.errors import DatabaseUnavailable
from queuety.settings import Settings
from queuety.store.dialects.base import Contention, Dialect
from queuety.store.dialects.pool import Pool, Session


class ServerDialect(Dialect):
    def __init__(self, settings: Settings, sql: sqlalchemy.Dialect, errors: type[Exception]):
        super().__init__(settings, sql)
        self._driver_errors = errors
        self._pool = Pool(self._open_session)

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
        session = self._pool.take()
        try:
            if begin:
                self.begin(session.connection, session.cursor)
            yield session.cursor
            if begin:
                session.connection.commit()
        except self._driver_errors as error:
            session.close()
            raise self.explain(error) from error
        except BaseException as error:
            self._abandon(session, error)
            raise
        self._pool.put_back(session)

    def close(self) -> None:
        self._pool.close()

    def _open_session(self) -> Session:
        with self.explaining(self._driver_errors):
            connection = self.connect()
            return Session(connection, self.socket_of(connection))

    def _abandon(self, session: Session, error: BaseException) -> None:
        """Roll back; or hang up, which rolls back too, if the connection is in any doubt."""
        lost = isinstance(error, DatabaseUnavailable) and not isinstance(error, Contention)
        if isinstance(error, Exception) and not lost:
            with suppress(self._driver_errors):
                session.connection.rollback()
                self._pool.put_back(session)
                return
        session.close()
