"""Reaching the jobs of a line that share a sort key."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Boolean, ColumnElement
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from queuety.store.sql import seconds
from queuety.store.tables import jobs


class _Tied(FunctionElement[bool]):
    type = Boolean()
    inherit_cache = False
    _is_implicitly_boolean = True


def tied_at(name: str) -> ColumnElement[bool]:
    """The sort key equals the parameter `name`."""
    return _Tied(jobs.c.sort_key, seconds(name))


@compiles(_Tied)
def _tied(element: _Tied, compiler: SQLCompiler, **kw: Any) -> str:
    column, value = (compiler.process(clause, **kw) for clause in element.clauses)
    if compiler.dialect.name != "postgresql":
        return f"{column} = {value}"  # given BETWEEN, MariaDB sorts all that are tied
    # Given `=`, PostgreSQL sees that the order is by id alone, and walks the whole table by id.
    return f"{column} BETWEEN {value} AND {value}"
