"""What the client-server databases share: transactions on pooled connections."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import sqlalchemy

from queuety.config.settings import Settings
from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.store.db.dialects.base import Contention, Dialect
from queuety.store.db.dialects.pool import Pool, Session
from queuety.store.db.pipeline import Pipeline


class ServerDialect(Dialect):
    longest_idle = 120.0  # firewalls forget idle connections, and tell neither end
    always_begins = False  # set where a lone statement would run as the wrong role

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
    def is_misconfigured(self, error: Exception) -> bool:
        """Whether connecting failed over the login, a certificate or an option."""

    @abstractmethod
    def pipeline_of(self, connection: Any) -> Pipeline: ...

    def reading(self) -> AbstractContextManager[Any]:
        return self.writing(begin=False)

    @contextmanager
    def writing(self, *, begin: bool) -> Iterator[Any]:
        session = self._pool.take()
        pipeline = session.pipeline
        begin = begin or self.always_begins
        try:
            if begin:
                pipeline.begin()
            yield pipeline
            if begin:
                pipeline.add("COMMIT")
            pipeline.flush()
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
            if self.is_misconfigured(error):
                # Settings that once worked may work again, so treat this as an outage.
                kind = DatabaseUnavailable if self._has_logged_in else DatabaseError
                explained = kind(*explained.args)
            raise explained from error
        self._has_logged_in = True
        return Session(self.pipeline_of(connection), self.socket_of(connection), self.longest_idle)

    def _abandon(self, session: Session, error: BaseException) -> None:
        """Roll back; or hang up, which rolls back too, if the connection is in any doubt."""
        session.pipeline.discard()
        lost = isinstance(error, DatabaseUnavailable) and not isinstance(error, Contention)
        if isinstance(error, Exception) and not lost:
            with suppress(self._driver_errors):
                session.connection.rollback()
                self._pool.put_back(session)
                return
        session.close()
        if lost:  # each of the others could take as long again to prove dead
            self._pool.close()
