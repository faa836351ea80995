"""The kinds of connection that a caller may lend us, each reduced to a plain cursor."""

from __future__ import annotations

import sqlite3
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import sqlalchemy

from queuety.errors import OptionError
from queuety.store.awaiting import AwaitedPsycopg, off_the_loop
from queuety.store.compiler import Compiler
from queuety.store.dialects.base import Dialect

T = TypeVar("T")

_DRIVERS = {
    "sqlite3": "sqlite",
    "psycopg": "postgresql",
    "psycopg2": "postgresql",
    "pymysql": "mysql",
    "MySQLdb": "mysql",
}


@dataclass
class Loan:
    cursor: Any
    compiler: Compiler
    driver: Any  # the driver's own connection, which knows whether a transaction is open
    adapter: Any  # what SQLAlchemy wraps an async driver in; otherwise the same
    is_async: bool = False

    def aside(self, call: Callable[[], T]) -> T:
        """For work on connections of our own, which would block the caller's event loop."""
        return off_the_loop(call) if self.is_async else call()


def borrow(dialect: Dialect, connection: Any) -> Loan:
    if isinstance(connection, AwaitedPsycopg):
        _check_kind(dialect, "postgresql")
        driver = connection.driver
        with dialect.explaining(sys.modules["psycopg"].Error):
            return Loan(connection.cursor(), dialect.compiler, driver, driver, is_async=True)
    connection = unscoped(connection)
    if is_async(connection):
        raise OptionError("connection is asynchronous: use `await adispatch(...)` with it")
    if hasattr(connection, "get_bind"):  # a SQLAlchemy Session
        connection = connection.connection()
    if isinstance(connection, sqlalchemy.Connection):
        return _borrow_from_sqlalchemy(dialect, connection)
    if hasattr(connection, "ensure_connection"):  # Django's
        connection.ensure_connection()
        connection.validate_no_broken_transaction()
        connection = connection.connection
    return Loan(_tuple_cursor(dialect, connection), dialect.compiler, connection, connection)


def unscoped(connection: Any) -> Any:
    """The session that a SQLAlchemy `scoped_session` stands for in this thread or task."""
    return connection() if hasattr(connection, "session_factory") else connection


def is_async(connection: object) -> bool:
    is_psycopg = _driver_of(connection) == "psycopg" and hasattr(connection, "__aenter__")
    return is_psycopg or hasattr(connection, "run_sync")


def is_open_transaction(connection: Any) -> bool:
    """Asks the server nothing, so any thread may call it. mysqlclient cannot tell, and says yes."""
    if isinstance(connection, AwaitedPsycopg):
        connection = connection.driver
    connection = unscoped(connection)
    if hasattr(connection, "ensure_connection"):  # Django's
        return bool(connection.in_atomic_block or not connection.autocommit)
    if _driver_of(connection) in ("psycopg", "psycopg2"):
        return not connection.closed and connection.info.transaction_status != 0
    if hasattr(connection, "is_in_transaction"):  # asyncpg's
        return bool(connection.is_in_transaction())
    if _driver_of(connection) in ("pymysql", "MySQLdb"):
        return bool(connection.open and getattr(connection, "server_status", 1) & 1)
    try:
        state = connection.in_transaction
    except sqlite3.ProgrammingError:  # closed
        return False
    return bool(state() if callable(state) else state)


def another_database(dialect: Dialect) -> OptionError:
    return OptionError(
        f"connection leads to another database than the queue's, {dialect.settings.database_url}"
    )


def _borrow_from_sqlalchemy(dialect: Dialect, connection: sqlalchemy.Connection) -> Loan:
    theirs = connection.dialect
    _check_kind(dialect, theirs.name.replace("mariadb", "mysql"))
    if not connection.in_transaction():
        connection.begin()  # as its first statement would, so that its commit() counts
    pooled, compiler = connection.connection, dialect.compiler
    if theirs.positional and theirs.name == "postgresql":
        compiler = _compiler_for(theirs, dialect.settings.table_prefix)
    adapter = pooled.dbapi_connection
    cursor = _tuple_cursor(dialect, adapter) if _driver_of(adapter) else pooled.cursor()
    if not _driver_of(adapter) and dialect.settings.database_url.kind == "mysql":
        cursor = _ListSpreadingCursor(cursor)
    return Loan(cursor, compiler, pooled.driver_connection, adapter, theirs.is_async)


def _tuple_cursor(dialect: Dialect, connection: Any) -> Any:
    """The caller may have chosen other rows and other placeholders than our statements use."""
    name = _driver_of(connection)
    if name is None or not hasattr(connection, "commit"):
        raise OptionError(
            "connection must be a SQLAlchemy Session or Connection, a Django connection, or a "
            f"sqlite3, psycopg, PyMySQL or mysqlclient connection, not {type(connection).__name__}"
        )
    _check_kind(dialect, _DRIVERS[name])
    driver = sys.modules[name]
    with dialect.explaining(driver.Error):
        if name == "psycopg":
            return driver.Cursor(connection, row_factory=driver.rows.tuple_row)
        if name == "psycopg2":
            return connection.cursor(cursor_factory=driver.extensions.cursor)
        if name != "sqlite3":
            return connection.cursor(sys.modules[f"{name}.cursors"].Cursor)
        cursor = connection.cursor()
    cursor.row_factory = None
    return cursor


class _ListSpreadingCursor:
    """Of MySQL's drivers, only PyMySQL and mysqlclient are sure to take a list as a parameter."""

    def __init__(self, cursor: Any) -> None:
        self._cursor = cursor

    def execute(self, text: str, values: Any = None) -> None:
        for name in _lists_in(values):
            items = {f"{name}__{number}": item for number, item in enumerate(values[name])}
            text = text.replace(f"%({name})s", f"({', '.join(f'%({key})s' for key in items)})")
            values = {**values, **items, name: None}
        self._cursor.execute(text, values)

    def executemany(self, text: str, rows: list[Any]) -> None:
        if _lists_in(rows[0]):
            for values in rows:
                self.execute(text, values)
        else:
            self._cursor.executemany(text, rows)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cursor, name)


def _lists_in(values: object) -> list[str]:
    named = values.items() if isinstance(values, dict) else ()
    return [name for name, value in named if isinstance(value, list)]


def _driver_of(connection: object) -> str | None:
    # Not type(), which would miss the connection inside a tracer's proxy.
    packages = (cls.__module__.partition(".")[0] for cls in connection.__class__.__mro__)
    return next((package for package in packages if package in _DRIVERS), None)


def _check_kind(dialect: Dialect, kind: str) -> None:
    if kind != dialect.settings.database_url.kind:
        raise another_database(dialect)


@lru_cache(maxsize=16)
def _compiler_for(dialect: sqlalchemy.Dialect, prefix: str) -> Compiler:
    return Compiler(dialect, prefix)
