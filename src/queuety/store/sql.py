"""The few SQL constructs that differ by database, and helpers for reaching rows by key."""

from __future__ import annotations

import re
from typing import Any, cast

from sqlalchemy import (
    ARRAY,
    Boolean,
    ColumnElement,
    Delete,
    Double,
    Insert,
    Integer,
    Select,
    Table,
    Update,
    bindparam,
    select,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.elements import BindParameter
from sqlalchemy.sql.functions import FunctionElement

FOREVER = 1e15
LIMIT = bindparam("limit", type_=Integer)


def param(name: str, like: ColumnElement[Any]) -> BindParameter[Any]:
    """A parameter of the same type as a column."""
    return bindparam(name, type_=like.type)


def seconds(name: str) -> BindParameter[float]:
    return bindparam(name, type_=Double())


class _ServerClock(FunctionElement[float]):
    type = Double()
    inherit_cache = False


@compiles(_ServerClock)
def _server_clock(element: _ServerClock, compiler: SQLCompiler, **kw: Any) -> str:
    return {
        "sqlite": "0",  # one machine, so `clock` carries the whole time
        "postgresql": "date_part('epoch', statement_timestamp())",
        "mysql": "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) / 1e6)",
    }[compiler.dialect.name.replace("mariadb", "mysql")]


NOW = _ServerClock() + seconds("clock")


class _Among(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = False
    _is_implicitly_boolean = True


def among(column: ColumnElement[Any], name: str = "ids") -> ColumnElement[bool]:
    """`column IN` a list of any length, as one parameter, so that it compiles only once.

    A statement given an empty list is not sent at all.
    """
    return _Among(column, bindparam(name, type_=ARRAY(column.type)))


@compiles(_Among)
def _among(element: _Among, compiler: SQLCompiler, **kw: Any) -> str:
    column, values = (compiler.process(clause, **kw) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({values}))"
    if compiler.dialect.name == "postgresql":
        return f"{column} = ANY({values})"
    return f"{column} IN {values}"


class Upsert(Insert):
    """Insert a row, or lock the one with its primary key and overwrite the columns `replace`."""

    inherit_cache = False

    def __init__(self, table: Table, *replace: str) -> None:
        super().__init__(table)
        self.key_names = [column.name for column in table.primary_key]
        self.replace = replace
        self._inline = True


@compiles(Upsert)
def _upsert(element: Upsert, compiler: SQLCompiler, **kw: Any) -> str:
    insert = compiler.visit_insert(element, **kw)  # type: ignore[no-untyped-call]
    names = [compiler.preparer.quote(name) for name in element.replace or element.key_names[:1]]
    if compiler.dialect.name in ("mysql", "mariadb"):
        changes = ", ".join(f"{name} = VALUES({name})" for name in names)
        return f"{insert} ON DUPLICATE KEY UPDATE {changes}"
    changes = ", ".join(f"{name} = excluded.{name}" for name in names)
    return f"{insert} ON CONFLICT ({', '.join(element.key_names)}) DO UPDATE SET {changes}"


# On a small table MySQL prefers a scan, which waits for rows that are none of our business.
_BY_KEY = "FORCE INDEX (PRIMARY)"


def _key_of(table: Table) -> ColumnElement[Any]:
    return table.primary_key.columns[0]


def select_rows(table: Table, *columns: ColumnElement[Any]) -> Select[Any]:
    """Rows whose primary key is among `ids`, in key order."""
    chosen = select(*columns).where(among(_key_of(table))).order_by(_key_of(table))
    return chosen.with_hint(table, _BY_KEY, "mysql")


def lock_rows(table: Table, *columns: ColumnElement[Any], skip_locked: bool = False) -> Select[Any]:
    return select_rows(table, *columns).with_for_update(skip_locked=skip_locked)


def update_rows(table: Table) -> Update:
    return table.update().where(among(_key_of(table))).with_hint(_BY_KEY, dialect_name="mysql")


class _DeleteByKey(Delete):
    inherit_cache = False


def delete_rows(table: Table) -> Delete:
    return _DeleteByKey(table).where(among(_key_of(table)))


@compiles(_DeleteByKey, "mysql")
def _delete_by_key(element: _DeleteByKey, compiler: SQLCompiler, **kw: Any) -> str:
    # A DELETE scans a small table even under FORCE INDEX. A join looks each key up.
    delete = compiler.visit_delete(element, **kw)  # type: ignore[no-untyped-call]
    table, key, keys, rest = re.split(" WHERE | IN | AND |$", delete, maxsplit=3)
    name = table.removeprefix("DELETE FROM ")
    is_number = isinstance(_key_of(cast(Table, element.table)).type, Integer)
    kind = "BIGINT" if is_number else "VARCHAR(255) CHARACTER SET utf8mb4"
    listed = f"JSON_TABLE(JSON_ARRAY{keys}, '$[*]' COLUMNS (item {kind} PATH '$')) AS listed"
    join = f"STRAIGHT_JOIN {name} {_BY_KEY} ON {key} = listed.item"
    return f"DELETE {name} FROM {listed} {join} WHERE {rest or 'TRUE'}"
