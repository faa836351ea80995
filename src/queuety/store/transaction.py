"""What a transition works with: a cursor, the time, and a note of whom to wake."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from sqlalchemy import ClauseElement, select

from queuety.store.compiler import Compiler
from queuety.store.sql import NOW

if TYPE_CHECKING:
    from queuety.jobs.drafts import Draft
    from queuety.store.enqueue import Written
    from queuety.store.moves import Move
    from queuety.store.store import Store

T = TypeVar("T")

EVERY_QUEUE = ""
_NOW = select(NOW)


class Transaction:
    def __init__(
        self, store: Store, cursor: Any, compiler: Compiler, *, foreign: bool = False
    ) -> None:
        self.store = store
        self.cursor = cursor
        self.foreign = foreign  # it is a caller's, and may stay open for minutes
        self.woken: set[str] = set()  # queues whose workers should look again
        self.gates: set[str] = set()  # gates to review before the commit
        self.held_gates: set[str] = set()  # those that a review has locked
        self.freed: dict[str, int] = defaultdict(int)  # by gate, the weight of deleted permits
        self.burials: list[Move] = []  # to announce after the commit
        self.follow_ups: list[tuple[Written, Sequence[Draft]]] = []  # likewise
        self._compiler = compiler
        self._known: dict[object, Any] = {}

    @cached_property
    def now(self) -> float:
        """The database's time, read once."""
        return self.read_clock()

    def once(self, query: Callable[[Transaction], T]) -> T:
        """What `query` gave when this transaction first asked it."""
        if query not in self._known:
            self._known[query] = query(self)
        return cast(T, self._known[query])

    def read_clock(self) -> float:
        return self.store.clock() if self.store.dialect.is_local else float(self.value(_NOW))

    def rows(self, statement: ClauseElement, /, **values: Any) -> list[Any]:
        return list(self.cursor.fetchall()) if self._execute(statement, values) else []

    def column(self, statement: ClauseElement, /, **values: Any) -> list[Any]:
        return [row[0] for row in self.rows(statement, **values)]

    def value(self, statement: ClauseElement, /, **values: Any) -> Any:
        rows = self.rows(statement, **values)
        return rows[0][0] if rows else None

    def run(self, statement: ClauseElement, /, **values: Any) -> int:
        """Gives the number of rows changed."""
        return int(self.cursor.rowcount) if self._execute(statement, values) else 0

    def run_each(self, statement: ClauseElement, rows: Iterable[dict[str, Any]]) -> None:
        if rows := list(rows):
            compiled = self._compiler.compile(statement, rows[0])
            bound = [self._compiler.bind(compiled, row) for row in rows]
            self.run_text(compiled.text, bound, many=True)

    def run_text(self, text: str, values: Any = None, *, many: bool = False) -> None:
        send = self.cursor.executemany if many else self.cursor.execute
        try:
            send(text) if values is None else send(text, values)
        except Exception as error:
            raise self.store.dialect.explain(error) from error

    def committed_rows(self, statement: ClauseElement, /, **values: Any) -> list[Any]:
        """`rows`, followed by the newest committed ones if a caller's snapshot may hide them."""
        return self.rows(statement, **values)

    def _execute(self, statement: ClauseElement, values: dict[str, Any]) -> bool:
        compiled = self._compiler.compile(statement, values)
        for name in compiled.lists:
            values[name] = list(values[name])
            if not values[name]:
                return False
        values["clock"] = self.store.clock()
        self.run_text(compiled.text, self._compiler.bind(compiled, values))
        return True
