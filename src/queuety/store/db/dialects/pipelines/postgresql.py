"""PostgreSQL takes several statements through libpq's pipeline mode.

This uses psycopg's binding to libpq, since its `Pipeline` costs five times the CPU a statement.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Generator, Sequence
from functools import cache, lru_cache
from itertools import count
from typing import Any, TypeAlias

import msgspec
from psycopg import OperationalError, generators
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ExecStatus
from psycopg.pq.abc import PGresult

from queuety.errors import DatabaseError
from queuety.store.db.pipeline import Pipeline, Queued, Result

MOST_PREPARED = 500  # on one connection

_Signature: TypeAlias = tuple[bytes, tuple[int, ...]]  # the SQL, and the types of its values


class PostgreSQLPipeline(Pipeline):
    def __init__(self, connection: Any, explain: Callable[[Exception], DatabaseError]) -> None:
        super().__init__(connection, explain)
        self._libpq = connection.pgconn
        self._transformer = Transformer(connection)
        self._prepared: dict[_Signature, bytes] = {}
        self._names = (b"queuety_%d" % number for number in count())

    def begin(self) -> None:
        for statement in self.connection.begin_commands:
            self.add(statement)

    def add_query_for_each(self, text: str, values: Sequence[Any]) -> Result:
        return self.add(_for_each_case(text), [{"cases": msgspec.json.encode(values).decode()}])

    def exchange(self, queued: Sequence[Queued]) -> None:
        # Values are converted first, so that a bad one leaves the connection as it was.
        converted = [
            (*self._convert(text, each), result)
            for text, values, result in queued
            for each in values
        ]
        expected: list[Result | _Signature] = []  # a signature stands for its preparation
        try:
            self._libpq.enter_pipeline_mode()
            for signature, values, formats, result in converted:
                if self._prepare(signature, has_values=values is not None):
                    expected.append(signature)
                if name := self._prepared.get(signature):
                    self._libpq.send_query_prepared(name, values, formats)
                else:
                    self._libpq.send_query_params(signature[0], values, signature[1], formats)
                expected.append(result)
            self._libpq.pipeline_sync()
            answers = self.connection.wait(self._receive(len(expected)))
            self._libpq.exit_pipeline_mode()
        except BaseException:
            self._libpq.finish()  # answers may still be on their way
            raise
        self._deliver(answers, expected)

    def _convert(self, text: str, values: dict[str, Any] | None) -> tuple[_Signature, Any, Any]:
        if values is None:
            return (text.encode(), ()), None, None
        sql, names = _numbered(text)
        transformer = self._transformer
        dumped = transformer.dump_sequence(
            [_quick_to_dump(values[name]) for name in names], [PyFormat.AUTO] * len(names)
        )
        return (sql, transformer.types or ()), dumped, transformer.formats

    def _prepare(self, signature: _Signature, *, has_values: bool) -> bool:
        """Prepare a statement on its first use, unless a pooler stands in between."""
        is_new = has_values and signature not in self._prepared
        has_room = len(self._prepared) < MOST_PREPARED
        if not (is_new and has_room) or self.connection.prepare_threshold is None:
            return False
        name = self._prepared[signature] = next(self._names)
        self._libpq.send_prepare(name, *signature)
        return True

    def _receive(self, expected: int) -> Generator[Any, Any, list[PGresult]]:
        yield from generators.send(self._libpq)
        answers: list[PGresult] = []
        try:
            for _ in range(expected + 1):  # the last answers the sync
                answers += yield from generators.fetch_many(self._libpq)
        except OperationalError:
            _raise_first_error(answers)  # a server that hangs up may have said why
            raise
        return answers

    def _deliver(self, answers: list[PGresult], expected: list[Result | _Signature]) -> None:
        for answer, awaited in zip(answers, expected, strict=False):
            if answer.status in (ExecStatus.FATAL_ERROR, ExecStatus.PIPELINE_ABORTED):
                if not isinstance(awaited, Result):
                    del self._prepared[awaited]
            elif isinstance(awaited, Result):
                awaited.add(self._rows_of(answer), answer.command_tuples or 0)
        _raise_first_error(answers)

    def _rows_of(self, answer: PGresult) -> list[Any]:
        if not answer.ntuples:
            return []
        self._transformer.set_pgresult(answer)
        return self._transformer.load_rows(0, answer.ntuples, tuple)


def _raise_first_error(answers: Sequence[PGresult]) -> None:
    for answer in answers:
        if answer.status == ExecStatus.FATAL_ERROR:
            raise error_from_result(answer)


def _quick_to_dump(value: object) -> object:
    """psycopg converts a list item by item. A list of ids is ten times quicker as a literal."""
    if type(value) is list and value and type(value[0]) is int:
        return f"{{{str(value)[1:-1]}}}"
    return value


@cache
def _for_each_case(query: str) -> str:
    """The same query, run for each object of a JSON array. It already casts each of its values."""
    lateral = re.sub(r"%\((\w+)\)s", r"(item ->> '\1')", query)
    return (
        "SELECT found.* FROM jsonb_array_elements(CAST(CAST(%(cases)s AS text) AS jsonb)) AS item, "
        f"LATERAL ({lateral}) AS found"
    )


class _Placeholders(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return self.setdefault(name, f"${len(self) + 1}")


@lru_cache(maxsize=1024)
def _numbered(text: str) -> tuple[bytes, tuple[str, ...]]:
    """The SQL with `$1` in place of `%(name)s`, and the names in that order."""
    placeholders = _Placeholders()
    return (text % placeholders).encode(), tuple(placeholders)
