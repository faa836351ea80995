"""What the client-server databases share: transactions on pooled connections."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import sqlalchemy

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.settings import Settings
from queuety.store.dialects.base import Contention, Dialect
from queuety.store.dialects.pool import Pool, Session


class ServerDialect(Dialect):
    longest_idle = 120.0  # firewalls forget idle connections, and tell neither end

    def __init__(self, settings: Settings, sql: sqlalchemy.Dialect, errors: type[Exception]):
        super().__init__(settings, sql)
        # How long the server lets a transaction of ours stand still before it frees its locks.
        self.frozen_after = min(max(settings.stale_timeout, 5), 86400)
        self._driver_errors = errors
        self._has_logged_in = False
        self._pool = Pool(self._open_session)

    @abstractmethod
    def connect(self) -> Any:
        """A new connection in autocommit mode."""

    @abstractmethod
    def socket_of(self, connection: Any) -> int: ...

    @abstractmethod
    def is_bad_login(self, error: Exception) -> bool:
        """Whether connecting failed over the user, the password or the database's name."""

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
            explained = self.explain(error)
            self._abandon(session, explained)
            raise explained from error
        except BaseException as error:
            self._abandon(session, error)
            raise
        self._pool.put_back(session)

    def close(self) -> None:
        self._pool.close()

    def _open_session(self) -> Session:
        try:
            connection = self.connect()
        except self._driver_errors as error:
            explained = self.explain(error)
            if self.is_bad_login(error):
                # One that has worked may again, and a worker must keep its outcomes for then.
                kind = DatabaseUnavailable if self._has_logged_in else DatabaseError
                explained = kind(*explained.args)
            raise explained from error
        self._has_logged_in = True
        return Session(connection, self.socket_of(connection), self.longest_idle)

    def _abandon(self, session: Session, error: BaseException) -> None:
        """Roll back; or hang up, which rolls back too, if the connection is in any doubt."""
        lost = isinstance(error, DatabaseUnavailable) and not isinstance(error, Contention)
        if isinstance(error, Exception) and not lost:
            with suppress(self._driver_errors):
                session.connection.rollback()
                self._pool.put_back(session)
                return
        session.close()
        if lost:  # each of the others could take as long again to prove dead
            self._pool.close()
