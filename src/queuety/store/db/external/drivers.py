"""The drivers whose connections a caller may give us, bare or inside a framework's."""

from __future__ import annotations

import sqlite3
import sys
from typing import Any


class Driver:
    kind: str  # of database

    def __init__(self, package: str) -> None:
        self.package = package

    @property
    def module(self) -> Any:
        return sys.modules[self.package]

    def cursor(self, connection: Any) -> Any:
        """One with tuples for rows and the usual placeholders, whatever the caller has chosen."""
        raise NotImplementedError

    def in_transaction(self, connection: Any) -> bool:
        raise NotImplementedError


class _SQLite(Driver):
    kind = "sqlite"

    def cursor(self, connection: Any) -> Any:
        cursor = connection.cursor()
        cursor.row_factory = None
        return cursor

    def in_transaction(self, connection: Any) -> bool:
        try:
            return bool(connection.in_transaction)
        except sqlite3.ProgrammingError:  # It is closed.
            return False


class _Psycopg(Driver):
    kind = "postgresql"

    def cursor(self, connection: Any) -> Any:
        return self.module.Cursor(connection, row_factory=self.module.rows.tuple_row)

    def in_transaction(self, connection: Any) -> bool:
        return not connection.closed and connection.info.transaction_status != 0


class _Psycopg2(_Psycopg):
    def cursor(self, connection: Any) -> Any:
        return connection.cursor(cursor_factory=self.module.extensions.cursor)


class _MySQL(Driver):
    kind = "mysql"

    def cursor(self, connection: Any) -> Any:
        return connection.cursor(sys.modules[f"{self.package}.cursors"].Cursor)

    def in_transaction(self, connection: Any) -> bool:
        # mysqlclient has no `server_status` and cannot tell, so it says yes.
        return bool(connection.open and getattr(connection, "server_status", 1) & 1)


_DRIVERS = [
    _SQLite("sqlite3"),
    _Psycopg("psycopg"),
    _Psycopg2("psycopg2"),
    _MySQL("pymysql"),
    _MySQL("MySQLdb"),
]
_BY_PACKAGE = {driver.package: driver for driver in _DRIVERS}


def driver_of(connection: object) -> Driver | None:
    # Not type(), which would miss the connection inside a tracer's proxy.
    packages = (cls.__module__.partition(".")[0] for cls in connection.__class__.__mro__)
    return next((_BY_PACKAGE[package] for package in packages if package in _BY_PACKAGE), None)


class ListSpreadingCursor:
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
