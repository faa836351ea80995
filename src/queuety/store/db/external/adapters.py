"""An adapter for each kind of connection that a caller may give us."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar, cast

import sqlalchemy

from queuety.errors import OptionError
from queuety.store.db.compiler import Compiler
from queuety.store.db.dialects.base import Dialect
from queuety.store.db.external.drivers import ListSpreadingCursor, driver_of
from queuety.store.db.external.greenlets import AwaitedPsycopg, off_the_loop
from queuety.support.threads import in_thread

T = TypeVar("T")


@dataclass
class ExternalConnection:
    """A caller's connection, reduced to a plain cursor."""

    cursor: Any
    compiler: Compiler
    driver: Any  # the driver's own connection, which knows whether a transaction is open
    dbapi: Any  # what SQLAlchemy wraps an async driver in; otherwise the same
    is_async: bool = False

    def in_background(self, call: Callable[[], T]) -> T:
        """For work on connections of our own, which would block the caller's event loop."""
        return off_the_loop(call) if self.is_async else call()


class Adapter:
    """A driver's own blocking connection. Each other kind is a subclass."""

    def __init__(self, connection: Any) -> None:
        self.connection = connection

    @staticmethod
    def accepts(connection: object) -> bool:
        """Frameworks put proxies in front of their connections, so most kinds go by a method."""
        return True

    def open(self, dialect: Dialect) -> ExternalConnection:
        bare = self.connection
        return ExternalConnection(_cursor(dialect, bare), dialect.compiler, bare, bare)

    def in_transaction(self) -> bool:
        """Asks the server nothing, so any thread may call it."""
        driver = driver_of(self.connection)
        return bool(driver and driver.in_transaction(self.connection))

    async def run(self, send: Callable[[object], T]) -> T:
        """Call `send` with a connection that blocking code can use, from a coroutine."""
        if isinstance(self.connection, sqlite3.Connection):
            return send(self.connection)  # It refuses every thread but its own.
        return await in_thread(lambda: send(self.connection))


class _Django(Adapter):
    @staticmethod
    def accepts(connection: object) -> bool:
        return hasattr(connection, "ensure_connection")

    def open(self, dialect: Dialect) -> ExternalConnection:
        self.connection.ensure_connection()
        self.connection.validate_no_broken_transaction()
        return Adapter(self.connection.connection).open(dialect)

    def in_transaction(self) -> bool:
        return bool(self.connection.in_atomic_block or not self.connection.autocommit)


class _SQLAlchemyConnection(Adapter):
    @staticmethod
    def accepts(connection: object) -> bool:
        return isinstance(connection, sqlalchemy.Connection)

    def open(self, dialect: Dialect) -> ExternalConnection:
        theirs = self.connection.dialect
        _check_kind(dialect, theirs.name.replace("mariadb", "mysql"))
        if not self.in_transaction():
            self.connection.begin()  # as its first statement would, so that its commit() counts
        pooled, compiler = self.connection.connection, dialect.compiler
        if theirs.positional and theirs.name == "postgresql":
            compiler = _compiler_for(theirs, dialect.settings.table_prefix)
        dbapi = pooled.dbapi_connection
        if driver_of(dbapi):
            cursor = _cursor(dialect, dbapi)
        elif dialect.settings.database_url.kind == "mysql":
            cursor = ListSpreadingCursor(pooled.cursor())
        else:
            cursor = pooled.cursor()
        return ExternalConnection(
            cursor, compiler, pooled.driver_connection, dbapi, theirs.is_async
        )

    def in_transaction(self) -> bool:
        return bool(self.connection.in_transaction())


class _SQLAlchemySession(_SQLAlchemyConnection):
    @staticmethod
    def accepts(connection: object) -> bool:
        return hasattr(connection, "get_bind")

    def open(self, dialect: Dialect) -> ExternalConnection:
        return adapter_for(self.connection.connection()).open(dialect)


class _Async(Adapter):
    def open(self, dialect: Dialect) -> ExternalConnection:
        raise OptionError("connection is asynchronous: use `await adispatch(...)` with it")


class _AsyncSQLAlchemy(_Async):
    @staticmethod
    def accepts(connection: object) -> bool:
        return hasattr(connection, "run_sync")

    def in_transaction(self) -> bool:
        return bool(self.connection.in_transaction())

    async def run(self, send: Callable[[object], T]) -> T:
        return cast(T, await self.connection.run_sync(send))


class _AsyncPsycopg(_Async):
    @staticmethod
    def accepts(connection: object) -> bool:
        driver = driver_of(connection)
        return bool(driver and driver.package == "psycopg" and hasattr(connection, "__aenter__"))

    async def run(self, send: Callable[[object], T]) -> T:
        return await AwaitedPsycopg(self.connection).run_sync(send)


class _AwaitedPsycopg(Adapter):
    """What `_AsyncPsycopg.run` gives to blocking code."""

    @staticmethod
    def accepts(connection: object) -> bool:
        return isinstance(connection, AwaitedPsycopg)

    def open(self, dialect: Dialect) -> ExternalConnection:
        _check_kind(dialect, "postgresql")
        bare = self.connection.driver
        with dialect.explaining(bare.Error):
            cursor = self.connection.cursor()
        return ExternalConnection(cursor, dialect.compiler, bare, bare, is_async=True)

    def in_transaction(self) -> bool:
        return Adapter(self.connection.driver).in_transaction()


class _Asyncpg(Adapter):
    """It can be joined only inside SQLAlchemy's connection, whose driver it is."""

    @staticmethod
    def accepts(connection: object) -> bool:
        return hasattr(connection, "is_in_transaction")

    def in_transaction(self) -> bool:
        return bool(self.connection.is_in_transaction())


# The first that accepts a connection is its adapter.
_ADAPTERS = (
    _AwaitedPsycopg,
    _AsyncSQLAlchemy,
    _AsyncPsycopg,
    _SQLAlchemySession,
    _SQLAlchemyConnection,
    _Django,
    _Asyncpg,
    Adapter,
)


def adapter_for(connection: Any) -> Adapter:
    if hasattr(connection, "session_factory"):
        connection = connection()  # A `scoped_session` stands for this thread's or task's session.
    return next(kind for kind in _ADAPTERS if kind.accepts(connection))(connection)


def another_database(dialect: Dialect) -> OptionError:
    return OptionError(
        f"connection leads to another database than the queue's, {dialect.settings.database_url}"
    )


def _cursor(dialect: Dialect, connection: Any) -> Any:
    driver = driver_of(connection)
    if driver is None or not hasattr(connection, "commit"):
        raise OptionError(
            "connection must be a SQLAlchemy Session or Connection, a Django connection, or a "
            f"sqlite3, psycopg, PyMySQL or mysqlclient connection, not {type(connection).__name__}"
        )
    _check_kind(dialect, driver.kind)
    with dialect.explaining(driver.module.Error):
        return driver.cursor(connection)


def _check_kind(dialect: Dialect, kind: str) -> None:
    if kind != dialect.settings.database_url.kind:
        raise another_database(dialect)


@lru_cache(maxsize=16)
def _compiler_for(dialect: sqlalchemy.Dialect, prefix: str) -> Compiler:
    return Compiler(dialect, prefix)
