"""Reaching the jobs of a queue that share a sort key."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Boolean, ColumnElement
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from queuety.store.db.sql import seconds
from queuety.store.db.syntax import syntax_of
from queuety.store.schema.tables import jobs


class _EqualSortKey(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = False
    _is_implicitly_boolean = True


def sort_key_is(name: str) -> ColumnElement[bool]:
    """The sort key equals the parameter `name`."""
    return _EqualSortKey(jobs.c.sort_key, seconds(name))


@compiles(_EqualSortKey)
def _equal_sort_key(element: _EqualSortKey, compiler: SQLCompiler, **kw: Any) -> str:
    column, value = (compiler.process(clause, **kw) for clause in element.clauses)
    return syntax_of(compiler).equal_in_index_order(column, value)
