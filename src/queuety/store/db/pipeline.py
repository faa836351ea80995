"""Sending several statements to a server in one round trip."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from queuety.errors import DatabaseError


class Result:
    """The answer to a statement. Reading it sends all that is queued, if that is still to do."""

    __slots__ = ("_count", "_pipeline", "_rows")

    def __init__(
        self, pipeline: Pipeline | None = None, rows: list[Any] | None = None, count: int = 0
    ) -> None:
        self._pipeline = pipeline
        self._rows = rows or []
        self._count = count

    @property
    def rows(self) -> list[Any]:
        if self._pipeline:
            self._pipeline.flush()
        return self._rows

    @property
    def count(self) -> int:
        """The number of rows changed."""
        if self._pipeline:
            self._pipeline.flush()
        return self._count

    def add(self, rows: list[Any], count: int) -> None:
        """Take in the answer, or a part of it if the statement ran several times."""
        self._pipeline = None
        self._rows += rows
        self._count += count


# The SQL, its values for each time that it is to run, and where its answer goes.
Queued = tuple[str, Sequence[Any], Result]


class Pipeline(ABC):
    """A connection's queue of statements. They run in order, and none runs after one has failed."""

    def __init__(self, connection: Any, explain: Callable[[Exception], DatabaseError]) -> None:
        self.connection = connection
        self.cursor = connection.cursor()
        self._explain = explain
        self._queued: list[Queued] = []

    def add(self, text: str, values: Sequence[Any] = (None,)) -> Result:
        """Queue a statement, to run once with each of `values`."""
        result = Result(self)
        self._queued.append((text, values, result))
        return result

    def begin(self) -> None:
        self.add("BEGIN")

    def flush(self) -> None:
        queued, self._queued = self._queued, []
        try:
            if queued:
                self.exchange(queued)
        except Exception as error:
            raise self._explain(error) from error

    def discard(self) -> None:
        self._queued = []

    @abstractmethod
    def add_query_for_each(self, text: str, values: Sequence[Any]) -> Result:
        """`add`, as one statement, for a query whose rows may come in any order."""

    @abstractmethod
    def exchange(self, queued: Sequence[Queued]) -> None:
        """Send the statements together, and fill in their results."""
