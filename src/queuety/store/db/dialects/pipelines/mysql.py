"""MySQL takes several statements as one text, with their values written in by the driver."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from queuety.store.db.pipeline import Pipeline, Queued, Result

T = TypeVar("T")

# A longer text is sent in parts, so that it fits a max_allowed_packet of 1 MB in any script.
MOST_CHARACTERS = 240_000
_LEAST_QUERY_LENGTH = MOST_CHARACTERS // 100  # so that a UNION has at most 100 parts

_INSERT = re.compile(r"(INSERT .*? VALUES )(\(.*?\))( ON DUPLICATE KEY .*)?", re.DOTALL)


class MySQLPipeline(Pipeline):
    def add_query_for_each(self, text: str, values: Sequence[Any]) -> Result:
        queries = (f"({self.cursor.mogrify(text, each)})" for each in values)
        result = Result(self)
        for part in _in_parts(queries, lambda sql: max(len(sql), _LEAST_QUERY_LENGTH)):
            self._queued.append((" UNION ALL ".join(part), [None], result))
        return result

    def exchange(self, queued: Sequence[Queued]) -> None:
        cursor = self.cursor
        statements = (
            (sql, result) for text, values, result in queued for sql in self._spell(text, values)
        )
        for part in _in_parts(statements, lambda statement: len(statement[0])):
            cursor.execute(";".join([sql for sql, _ in part]))
            for position, (_, result) in enumerate(part):
                if position:
                    cursor.nextset()
                result.add(list(cursor.fetchall()), cursor.rowcount)

    def _spell(self, text: str, values: Sequence[Any]) -> Iterator[str]:
        """The SQL with its values written in. The rows of an INSERT share one statement."""
        if len(values) > 1 and (insert := _INSERT.fullmatch(text)):
            head, row, tail = insert.groups("")
            for rows in _in_parts((self.cursor.mogrify(row, each) for each in values), len):
                yield head + ",".join(rows) + tail
        else:
            yield from (self.cursor.mogrify(text, each) for each in values)


def _in_parts(items: Iterable[T], length_of: Callable[[T], int]) -> Iterator[list[T]]:
    part: list[T] = []
    length = 0
    for item in items:
        if part and length + length_of(item) > MOST_CHARACTERS:
            yield part
            part, length = [], 0
        part.append(item)
        length += length_of(item) + 1
    yield part
