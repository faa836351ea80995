"""Joining a transaction that belongs to the caller. We never commit, roll back or retry it."""

from __future__ import annotations

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import sqlalchemy

from queuety.errors import OptionError
from queuety.store.compiler import Compiler
from queuety.store.transaction import Transaction

if TYPE_CHECKING:
    from queuety.store.store import Store

_DRIVERS = {
    "sqlite3": "sqlite",
    "psycopg": "postgresql",
    "psycopg2": "postgresql",
    "pymysql": "mysql",
    "MySQLdb": "mysql",
}


@contextmanager
def joined(store: Store, connection: object) -> Iterator[Transaction]:
    driver_connection, cursor, compiler = _open_cursor(store, connection)
    with closing(cursor):
        tx = Transaction(store, cursor, compiler, foreign=True)
        if not store.dialect.is_same_database(tx):
            raise _another_database(store)
        if not _commits_each_statement(driver_connection):
            yield tx
            return
        # The caller has no transaction, and a chain or a batch must still be whole.
        tx.run_text("BEGIN IMMEDIATE" if store.dialect.is_local else "BEGIN")
        try:
            yield tx
        except BaseException:
            tx.run_text("ROLLBACK")
            raise
        tx.run_text("COMMIT")


def is_open_transaction(connection: Any) -> bool:
    if hasattr(connection, "ensure_connection"):  # Django's
        return bool(connection.in_atomic_block or not connection.autocommit)
    if (state := getattr(connection, "in_transaction", None)) is not None:
        return bool(state() if callable(state) else state)
    if _driver_of(connection) in ("psycopg", "psycopg2"):
        return not connection.closed and connection.info.transaction_status != 0
    return bool(getattr(connection, "server_status", 1) & 1)


def _open_cursor(store: Store, connection: Any) -> tuple[Any, Any, Compiler]:
    """The driver's connection, a cursor that gives tuples, and the compiler for that driver."""
    if hasattr(connection, "run_sync"):
        raise OptionError("connection is asynchronous: use `await adispatch(...)` with it")
    if hasattr(connection, "get_bind"):  # a SQLAlchemy Session
        connection = connection.connection()
    if isinstance(connection, sqlalchemy.Connection):
        _check_kind(store, connection.dialect.name.replace("mariadb", "mysql"))
        if not connection.in_transaction():
            connection.begin()  # as its first statement would, so that its commit() counts
        pooled = connection.connection
        compiler = store.dialect.compiler
        if connection.dialect.positional and connection.dialect.name == "postgresql":
            compiler = _compiler_for(connection.dialect, store.settings.table_prefix)
        return pooled.dbapi_connection, pooled.cursor(), compiler
    if hasattr(connection, "ensure_connection"):  # Django's
        connection.ensure_connection()
        connection.validate_no_broken_transaction()
        connection = connection.connection
    return connection, _tuple_cursor(store, connection), store.dialect.compiler


def _tuple_cursor(store: Store, connection: Any) -> Any:
    driver = _driver_of(connection)
    if driver is None or not hasattr(connection, "commit") or hasattr(connection, "__aenter__"):
        raise OptionError(
            "connection must be a SQLAlchemy Session or Connection, a Django connection, or a "
            f"sqlite3, psycopg, PyMySQL or mysqlclient connection, not {type(connection).__name__}"
        )
    _check_kind(store, _DRIVERS[driver])
    with store.dialect.explaining(sys.modules[driver].Error):
        if driver == "psycopg":
            return connection.cursor(row_factory=sys.modules["psycopg.rows"].tuple_row)
        if _DRIVERS[driver] == "mysql":
            return connection.cursor(sys.modules[f"{driver}.cursors"].Cursor)
        cursor = connection.cursor()
    if driver == "sqlite3":
        cursor.row_factory = None
    return cursor


def _driver_of(connection: object) -> str | None:
    packages = (cls.__module__.partition(".")[0] for cls in type(connection).__mro__)
    return next((package for package in packages if package in _DRIVERS), None)


def _commits_each_statement(connection: Any) -> bool:
    driver = _driver_of(connection)
    if isinstance(connection, sqlite3.Connection):
        autocommit = getattr(connection, "autocommit", None) is True
        return (autocommit or connection.isolation_level is None) and not connection.in_transaction
    if driver in ("psycopg", "psycopg2"):
        return bool(connection.autocommit and connection.info.transaction_status == 0)
    if driver == "pymysql":
        return bool(connection.get_autocommit() and not connection.server_status & 1)
    return False


def _check_kind(store: Store, kind: str) -> None:
    if kind != store.settings.database_url.kind:
        raise _another_database(store)


def _another_database(store: Store) -> OptionError:
    return OptionError(
        f"connection leads to another database than the queue's, {store.settings.database_url}"
    )


@lru_cache(maxsize=16)
def _compiler_for(dialect: sqlalchemy.Dialect, prefix: str) -> Compiler:
    return Compiler(dialect, prefix)
