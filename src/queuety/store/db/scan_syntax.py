"""How each database reads the jobs of many queues in one statement.

Each statement seeks into the index once for each queue, however many jobs there are. No spelling
of that is portable, and a plain ORDER BY would sort every job, so these pin the plan.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from sqlalchemy import ClauseElement
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from queuety.store.db.syntax import MYSQL_NAME
from queuety.store.schema.tables import jobs

JOBS = jobs.name
INDEX = f"{JOBS}_line"


class ScanSyntax:
    """Each method takes SQL that is already rendered, and gives SQL."""

    by_index = JOBS  # the table, to be read through its main index

    def listed(self, queues: str) -> str:
        """A table `wanted`, with a row for each item of a list, in the column `value`."""
        raise NotImplementedError

    def first(self, column: str, state: int, queue: str) -> str:
        """A column of the first job in a queue, or null."""
        where = f"state = {state} AND queue = {queue}"
        return self.first_in_index(column, JOBS, INDEX, where, "sort_key, id")

    def first_in_index(self, column: str, table: str, index: str, where: str, order: str) -> str:
        """A column of the first row, or null. `where` and `order` together cover the index."""
        return f"(SELECT {column} FROM {table} WHERE {where} ORDER BY {order} LIMIT 1)"

    def least_and_greatest(self, column: str, table_where: str) -> str:
        """What follows SELECT, for both ends of an index's range in a table and its WHERE."""
        end = f"(SELECT {column} FROM {table_where} ORDER BY {column}"
        return f"{end} LIMIT 1), {end} DESC LIMIT 1)"

    def heads(self, state: int) -> str:
        """A table `heads`, with each `queue` that has jobs in a state, and its first `sort_key`."""
        raise NotImplementedError

    def lock_in_order(self, columns: str, queues: str, where: str, limit: str) -> str:
        """Lock jobs, taking all of the first queue's in order before any of the next queue's."""
        raise NotImplementedError

    def lock_in_any_order(self, columns: str, queues: str, where: str, limit: str) -> str:
        """The same, with the queues in any order. `where` may bound the sort key."""
        return self.lock_in_order(columns, queues, where, limit)


class SQLiteScans(ScanSyntax):
    def listed(self, queues: str) -> str:
        return f"json_each({queues}) AS wanted"

    def heads(self, state: int) -> str:
        least = f"SELECT min(queue) FROM {JOBS} WHERE state = {state}"
        return (
            f"(WITH RECURSIVE found(name) AS ({least} UNION ALL "
            f"SELECT ({least} AND queue > name) FROM found WHERE name IS NOT NULL) "
            f"SELECT name AS queue, {self.first('sort_key', state, 'name')} AS sort_key "
            "FROM found WHERE name IS NOT NULL) AS heads"
        )

    def lock_in_order(self, columns: str, queues: str, where: str, limit: str) -> str:
        return (
            f"SELECT {columns} FROM {self.listed(queues)} CROSS JOIN {JOBS} INDEXED BY {INDEX} "
            f"WHERE queue = wanted.value AND {where} LIMIT {limit}"
        )


class PostgreSQLScans(ScanSyntax):
    def listed(self, queues: str) -> str:
        return f"unnest({queues}) AS wanted(value)"

    def heads(self, state: int) -> str:
        rows = f"SELECT queue, sort_key FROM {JOBS} WHERE state = {state}"
        order = "ORDER BY queue, sort_key LIMIT 1"
        return (
            f"(WITH RECURSIVE found AS (({rows} {order}) UNION ALL SELECT next.* "
            f"FROM found, LATERAL ({rows} AND queue > found.queue {order}) AS next) "
            "SELECT * FROM found) AS heads"
        )

    def lock_in_order(self, columns: str, queues: str, where: str, limit: str) -> str:
        return self.lock_for_each(self.listed(queues), columns, where, limit)

    def lock_for_each(self, wanted: str, columns: str, where: str, limit: str) -> str:
        # A row is locked only as the outer LIMIT asks for it.
        return (
            f"SELECT found.* FROM {wanted}, LATERAL (SELECT {columns} FROM {JOBS} "
            f"WHERE queue = wanted.value AND {where} ORDER BY sort_key, id LIMIT {limit} "
            f"FOR UPDATE SKIP LOCKED) AS found LIMIT {limit}"
        )


class MySQLScans(ScanSyntax):
    by_index = f"{JOBS} FORCE INDEX ({INDEX})"

    def listed(self, queues: str) -> str:
        column = f"value {MYSQL_NAME} PATH '$'"
        return f"JSON_TABLE(JSON_ARRAY{queues}, '$[*]' COLUMNS ({column})) AS wanted"

    def first_in_index(self, column: str, table: str, index: str, where: str, order: str) -> str:
        # The index gives the order. Asked for it in a dependent subquery, the server may sort.
        return f"(SELECT {column} FROM {table} FORCE INDEX ({index}) WHERE {where} LIMIT 1)"

    def least_and_greatest(self, column: str, table_where: str) -> str:
        # Planning each subquery would cost more than this whole statement.
        return f"min({column}), max({column}) FROM {table_where}"

    def heads(self, state: int) -> str:
        return (  # a loose index scan
            f"(SELECT queue, min(sort_key) AS sort_key FROM {self.by_index} "
            f"WHERE state = {state} GROUP BY state, queue) AS heads"
        )

    def lock_in_order(self, columns: str, queues: str, where: str, limit: str) -> str:
        # MySQL refuses to lock a JSON_TABLE. MariaDB has no OF, and skips the comment.
        return (
            f"SELECT {columns} FROM {self.listed(queues)} STRAIGHT_JOIN {self.by_index} "
            f"WHERE queue = wanted.value AND {where} LIMIT {limit} "
            f"FOR UPDATE /*!80017 OF {JOBS} */ SKIP LOCKED"
        )

    def lock_in_any_order(self, columns: str, queues: str, where: str, limit: str) -> str:
        # A join would read each queue to its end, where this stops at the bound.
        return (
            f"SELECT {columns} FROM {self.by_index} WHERE queue IN {queues} AND {where} "
            f"LIMIT {limit} FOR UPDATE SKIP LOCKED"
        )


_BY_NAME = {"sqlite": SQLiteScans(), "postgresql": PostgreSQLScans(), "mysql": MySQLScans()}

Render: TypeAlias = Callable[..., str]  # gives the SQL of expressions, with commas between them


class Scan(ClauseElement):
    """A statement that `spell` writes for the database at hand."""

    def __init__(self, spell: Callable[[Any, Render], str]) -> None:
        self.spell = spell


@compiles(Scan)
def _scan(element: Scan, compiler: SQLCompiler, **kw: Any) -> str:
    def render(*expressions: ClauseElement) -> str:
        return ", ".join(compiler.process(each, **kw) for each in expressions)

    return element.spell(_BY_NAME[compiler.dialect.name], render)
