"""The few SQL constructs that differ by database, and helpers for reaching rows by key."""

from __future__ import annotations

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
    literal,
    select,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.elements import BindParameter
from sqlalchemy.sql.functions import FunctionElement

from queuety.store.db.syntax import BY_PRIMARY_KEY, syntax_of

FOREVER = 1e15
LIMIT = bindparam("limit", type_=Integer)
NUMBER = bindparam("number", type_=Integer)  # see `Transaction.query_each`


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
    return syntax_of(compiler).clock


NOW = _ServerClock() + seconds("clock")


class _Among(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = False
    _is_implicitly_boolean = True


def among(column: ColumnElement[Any], name: str = "ids") -> ColumnElement[bool]:
    """`column IN` a list of any length, as one parameter, so that it compiles only once.

    A statement given an empty list is not sent at all.
    """
    return _Among(column, list_of(column, name))


def list_of(column: ColumnElement[Any], name: str) -> BindParameter[Any]:
    return bindparam(name, type_=ARRAY(column.type))


@compiles(_Among)
def _among(element: _Among, compiler: SQLCompiler, **kw: Any) -> str:
    column, values = (compiler.process(clause, **kw) for clause in element.clauses)
    return syntax_of(compiler).among(column, values)


class _Contains(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = False
    _is_implicitly_boolean = True
    part: str


def contains(column: ColumnElement[str], part: str) -> ColumnElement[bool]:
    """Whether `part` is in a column's text, in any letter case and whatever the locale."""
    element = _Contains(column)
    element.part = part
    return element


@compiles(_Contains)
def _contains(element: _Contains, compiler: SQLCompiler, **kw: Any) -> str:
    syntax = syntax_of(compiler)
    pattern = compiler.process(literal(syntax.pattern_of(element.part)), **kw)
    return syntax.contains(compiler.process(element.clauses, **kw), pattern)


class _TextBefore(FunctionElement[str]):
    inherit_cache = False


def text_before(column: ColumnElement[str], mark: str) -> ColumnElement[str]:
    """A column's text up to the first `mark`, or all of it if there is none."""
    return _TextBefore(column, literal(mark))


@compiles(_TextBefore)
def _text_before(element: _TextBefore, compiler: SQLCompiler, **kw: Any) -> str:
    column, mark = (compiler.process(clause, **kw) for clause in element.clauses)
    return syntax_of(compiler).text_before(column, mark)


class Upsert(Insert):
    """Insert a row, or lock the one with its primary key and overwrite the columns `replace`."""

    inherit_cache = False

    def __init__(self, table: Table, *replace: str) -> None:
        super().__init__(table)
        self.key_names = [column.name for column in table.primary_key]
        self.replace = [table.c[key].name for key in replace]
        self._inline = True


@compiles(Upsert)
def _upsert(element: Upsert, compiler: SQLCompiler, **kw: Any) -> str:
    insert = compiler.visit_insert(element, **kw)  # type: ignore[no-untyped-call]
    names = [compiler.preparer.quote(name) for name in element.replace or element.key_names[:1]]
    return syntax_of(compiler).upsert(insert, element.key_names, names)


def _key_of(table: Table) -> ColumnElement[Any]:
    return table.primary_key.columns[0]


def select_rows(table: Table, *columns: ColumnElement[Any]) -> Select[Any]:
    """Rows whose primary key is among `ids`, in key order."""
    chosen = select(*columns).where(among(_key_of(table))).order_by(_key_of(table))
    return chosen.with_hint(table, BY_PRIMARY_KEY, "mysql")


def lock_rows(table: Table, *columns: ColumnElement[Any], skip_locked: bool = False) -> Select[Any]:
    return select_rows(table, *columns).with_for_update(skip_locked=skip_locked)


def update_rows(table: Table) -> Update:
    return (
        table.update().where(among(_key_of(table))).with_hint(BY_PRIMARY_KEY, dialect_name="mysql")
    )


class _DeleteByKey(Delete):
    inherit_cache = False


def delete_rows(table: Table) -> Delete:
    """Delete the rows whose primary key is among `ids`. It takes further conditions by `where`.

    Of a key with several columns, `ids` has the last, and `where` must give the others.
    """
    return _DeleteByKey(table)


@compiles(_DeleteByKey)
def _delete_by_key(element: _DeleteByKey, compiler: SQLCompiler, **kw: Any) -> str:
    table = cast(Table, element.table)
    *_, key = table.primary_key
    column, keys = (compiler.process(clause, **kw) for clause in (key, list_of(key, "ids")))
    where = "TRUE" if element.whereclause is None else compiler.process(element.whereclause, **kw)
    name, is_number = compiler.preparer.format_table(table), isinstance(key.type, Integer)
    return syntax_of(compiler).delete_by_key(name, column, keys, f"({where})", is_number)
