"""What code in a transaction works with: a connection, the time, and a note of whom to wake.

`rows`, `column`, `value` and `run` wait for their answer, which costs a round trip. `send`,
`send_query`, `query_each` and `run_each` do not: on our own connection to a server, such a
statement travels with the next one whose answer is read, or with the COMMIT, and any error of its
is raised there. Statements always run in the order in which they were given.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from sqlalchemy import ClauseElement, select

from queuety.store.db.compiler import Compiler
from queuety.store.db.pipeline import Pipeline, Result
from queuety.store.db.sql import NOW

if TYPE_CHECKING:
    from queuety.events.run_events import RunEvent
    from queuety.jobs.drafts import Draft
    from queuety.store.db.database import Database
    from queuety.store.jobs.enqueue import Written
    from queuety.store.jobs.state_change import StateChange
    from queuety.store.limits.admission import Applicant

T = TypeVar("T")

EVERY_QUEUE = ""
_NOW = select(NOW)


class Transaction:
    def __init__(
        self, store: Database, cursor: Any, compiler: Compiler, *, foreign: bool = False
    ) -> None:
        self.store = store
        is_pipeline = not store.dialect.is_local and isinstance(cursor, Pipeline)
        self._pipeline: Pipeline | None = cursor if is_pipeline else None
        self.cursor = self._pipeline.cursor if self._pipeline else cursor
        self.foreign = foreign  # it is a caller's, and may stay open for minutes
        self.woken: set[str] = set()  # queues whose workers should look again
        self.made_ready: list[int] = []  # jobs that were not new, so a scan may have passed them
        self.gates: set[str] = set()  # gates to review before the commit
        self.applicants: list[Applicant] = []  # for the next review to judge
        self.held_gates: set[str] = set()  # those that a review has locked
        self.freed: dict[str, int] = defaultdict(int)  # by gate, the weight of deleted permits
        self.sequences: set[str] = set()  # those that have been given a new job
        self.vacated_heads: dict[str, int | None] = {}  # by sequence, the member that is next
        # Retries, burials and cancellations, to announce after the commit.
        self.setbacks: list[StateChange] = []
        self.follow_ups: list[tuple[Written, Sequence[Draft]]] = []  # likewise
        self.run_events: list[RunEvent] = []  # likewise
        self._compiler = compiler
        self._known: dict[object, Any] = {}
        self._time: Result | None = None

    @cached_property
    def now(self) -> float:
        """The database's time, read once."""
        return float(self._time.rows[0][0]) if self._time else self.read_clock()

    def send_for_now(self) -> None:
        """Have `now` read with the next round trip, so that it costs none of its own."""
        if self._pipeline and not self._time:
            self._time = self.send_query(_NOW)

    def once(self, query: Callable[[Transaction], T]) -> T:
        """What `query` gave when this transaction first asked it."""
        if query not in self._known:
            self._known[query] = query(self)
        return cast(T, self._known[query])

    def read_clock(self) -> float:
        return self.store.clock() if self.store.dialect.is_local else float(self.value(_NOW))

    def rows(self, statement: ClauseElement, /, **values: Any) -> list[Any]:
        return self.send_query(statement, **values).rows

    def column(self, statement: ClauseElement, /, **values: Any) -> list[Any]:
        return [row[0] for row in self.rows(statement, **values)]

    def value(self, statement: ClauseElement, /, **values: Any) -> Any:
        rows = self.rows(statement, **values)
        return rows[0][0] if rows else None

    def run(self, statement: ClauseElement, /, **values: Any) -> int:
        """Gives the number of rows changed."""
        return self.send(statement, **values).count

    def send(self, statement: ClauseElement, /, **values: Any) -> Result:
        """Make a change without waiting for it."""
        return self._send(statement, values, has_rows=False)

    def send_query(self, statement: ClauseElement, /, **values: Any) -> Result:
        """Ask for rows without waiting for them, so that several queries share a round trip."""
        return self._send(statement, values, has_rows=True)

    def query_each(
        self, query: ClauseElement, cases: Sequence[dict[str, Any]]
    ) -> Callable[[], list[list[Any]]]:
        """Like `send_query`, once for each of `cases`. A server gets them as one statement.

        The query's first column must be `NUMBER`, and its parameters only text and whole numbers,
        which rules out `NOW`. The result waits for the answer, and gives each case's rows without
        that column, in no particular order.
        """
        numbered = [{"number": number, **case} for number, case in enumerate(cases)]
        if self._pipeline and len(cases) > 1:
            results = [self._pipeline.add_query_for_each(*self._bind_each(query, numbered))]
        else:
            results = [self.send_query(query, **case) for case in numbered]
        found: list[list[Any]] = [[] for _ in cases]

        def read() -> list[list[Any]]:
            while results:
                for row in results.pop().rows:
                    found[row[0]].append(row[1:])
            return found

        return read

    def run_each(self, statement: ClauseElement, rows: Iterable[dict[str, Any]]) -> None:
        """Like `send`, once for each of `rows`."""
        if rows := list(rows):
            if self._pipeline:
                self._pipeline.add(*self._bind_each(statement, rows))
            else:
                self.run_text(*self._bind_each(statement, rows), many=True)

    def run_text(self, text: str, values: Any = None, *, many: bool = False) -> None:
        if self._pipeline:
            self._pipeline.add(text, values if many else [values])
            return self._pipeline.flush()
        send = self.cursor.executemany if many else self.cursor.execute
        try:
            send(text) if values is None else send(text, values)
        except Exception as error:
            raise self.store.dialect.explain(error) from error

    def committed_rows(self, statement: ClauseElement, /, **values: Any) -> list[Any]:
        """`rows`, followed by the newest committed ones if a caller's snapshot may hide them."""
        return self.rows(statement, **values)

    def _bind_each(
        self, statement: ClauseElement, rows: Sequence[dict[str, Any]]
    ) -> tuple[str, list[Any]]:
        compiled = self._compiler.compile(statement, rows[0])
        return compiled.text, [self._compiler.bind(compiled, row) for row in rows]

    def _send(self, statement: ClauseElement, values: dict[str, Any], *, has_rows: bool) -> Result:
        compiled = self._compiler.compile(statement, values)
        for name in compiled.lists:
            values[name] = list(values[name])
            if not values[name]:
                return Result()
        values["clock"] = self.store.clock()
        bound = self._compiler.bind(compiled, values)
        if self._pipeline:
            return self._pipeline.add(compiled.text, [bound])
        self.run_text(compiled.text, bound)
        rows = list(self.cursor.fetchall()) if has_rows else None
        return Result(None, rows, int(self.cursor.rowcount))
