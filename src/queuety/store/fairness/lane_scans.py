"""Finding lanes: each takes one step through an index, however many jobs it has.

Where lanes are many they are often short, so a server first reads straight on for a stretch.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement

from queuety.jobs.options import Priority
from queuety.store.db.scan_syntax import INDEX, JOBS, Render, Scan, ScanSyntax
from queuety.store.db.sql import LIMIT, param, seconds
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lanes import weight_of
from queuety.store.jobs.states import State, tier_of
from queuety.store.schema.tables import jobs

MOST_STEPS = 32  # in one round trip to MySQL
_AFTER = seconds("after")
_QUEUE = param("on_queue", jobs.c.queue)


class Lane(msgspec.Struct, gc=False):
    sort_key: float
    first_id: int
    weight: float


class Page(NamedTuple):
    lanes: list[Lane]
    is_last: bool


def any_keyed(jobs_where: str) -> str:
    """SQL for whether any job has a fair key. `jobs_where` is a table and its WHERE clause."""
    return " OR ".join(
        f"(SELECT sort_key FROM {jobs_where} AND sort_key > {tier} AND sort_key < {tier + 1} "
        "ORDER BY sort_key LIMIT 1) IS NOT NULL"
        for tier in map(tier_of, Priority)
    )


_HAS_READY_KEYS = Scan(
    lambda syntax, render: (
        "SELECT "
        + any_keyed(f"{syntax.by_index} WHERE state = {State.READY} AND queue = {render(_QUEUE)}")
    )
)


def send_for_ready_keys(tx: Transaction, queue: str) -> Callable[[], bool]:
    """Ask whether any ready job of a queue has a fair key. The result waits for the answer."""
    result = tx.send_query(_HAS_READY_KEYS, on_queue=queue)
    return lambda: bool(result.rows[0][0])


class LaneScan:
    """`where` selects the jobs, by a prefix of an index that goes on with sort key and id."""

    def __init__(self, where: ColumnElement[bool], mysql_hint: str = "") -> None:
        self._where = where & (jobs.c.queue == _QUEUE)
        self._mysql_hint = mysql_hint
        self._recursive = {
            "sqlite": Scan(self._spell_for_sqlite),
            "postgresql": Scan(self._spell_for_postgresql),
        }
        self._steps = [
            self._step("@queuety_a", "@queuety_b"),
            self._step("@queuety_b", "@queuety_a"),
        ]
        self._start = Scan(lambda _, render: f"SET @queuety_a = {render(_AFTER)}")
        self._stretch = Scan(self._spell_stretch), Scan(self._spell_end_of_stretch)

    def send(self, tx: Transaction, after: float, count: int, **values: Any) -> Callable[[], Page]:
        """Ask for about `count` lanes that come after a sort key. The result waits for them."""
        recursive = self._recursive.get(tx.store.settings.database_url.kind)
        if recursive is not None:
            found = tx.send_query(recursive, after=after, limit=count, **values)
            return lambda: _page(found.rows, is_last=len(found.rows) < count)
        # MySQL has no recursive query that seeks, so each step is a statement.
        results = []
        if count > MOST_STEPS:
            results.append(tx.send_query(self._stretch[0], after=after, limit=2 * count, **values))
            tx.send(self._stretch[1], after=after, limit=2 * count, **values)
        else:
            tx.send(self._start, after=after)
        for step in range(min(count, MOST_STEPS)):
            read, move_on = self._steps[step % 2]
            results.append(tx.send_query(read, **values))
            tx.send(move_on, **values)
        return lambda: _page(
            list({row[0]: row for result in results for row in result.rows}.values()),
            is_last=not results[-1].rows,
        )

    def _next(
        self, render: Render, columns: str, after: str, limit: str = "1", hint: str = ""
    ) -> str:
        return (
            f"SELECT {columns} FROM {JOBS} {hint} WHERE {render(self._where)} "
            f"AND sort_key > {after} ORDER BY sort_key, id LIMIT {limit}"
        )

    def _spell_for_sqlite(self, _: ScanSyntax, render: Render) -> str:
        job = "SELECT job.sort_key, job.id, job.policy FROM"
        return (
            "WITH RECURSIVE found(lane, first_id, options) AS ("
            f"{job} {JOBS} AS job WHERE job.id = ({self._next(render, 'id', render(_AFTER))}) "
            f"UNION ALL {job} found CROSS JOIN {JOBS} AS job "
            f"WHERE job.id = ({self._next(render, 'id', 'found.lane')}) LIMIT {render(LIMIT)}"
            ") SELECT * FROM found"
        )

    def _spell_for_postgresql(self, _: ScanSyntax, render: Render) -> str:
        columns, limit = "sort_key, id, policy", render(LIMIT)
        stretch = self._next(render, columns, render(_AFTER), limit)
        return (
            f"WITH RECURSIVE near AS (SELECT DISTINCT ON (sort_key) * FROM ({stretch}) AS stretch "
            "ORDER BY sort_key, id), "
            "found AS ((SELECT * FROM near ORDER BY sort_key DESC LIMIT 1) UNION ALL "
            f"SELECT next.* FROM found, LATERAL ({self._next(render, columns, 'found.sort_key')}) "
            f"AS next) SELECT * FROM near UNION ALL (SELECT * FROM found OFFSET 1) LIMIT {limit}"
        )

    def _step(self, here: str, there: str) -> tuple[Scan, Scan]:
        """Two variables take turns, since MySQL will not seek to one that the statement sets."""

        def spell(render: Render, columns: str) -> str:
            return self._next(render, columns, here, hint=self._mysql_hint)

        return (
            Scan(lambda _, render: spell(render, "sort_key, id, policy")),
            Scan(lambda _, render: f"SET {there} = ({spell(render, 'sort_key')})"),
        )

    def _stretch_of_index(self, render: Render) -> str:
        entries = self._next(
            render, "sort_key, id", render(_AFTER), render(LIMIT), self._mysql_hint
        )
        return f"({entries}) AS stretch"

    def _spell_stretch(self, _: ScanSyntax, render: Render) -> str:
        return (
            "SELECT firsts.sort_key, job.id, job.policy FROM (SELECT sort_key, min(id) AS id "
            f"FROM {self._stretch_of_index(render)} GROUP BY sort_key) AS firsts "
            f"STRAIGHT_JOIN {JOBS} AS job FORCE INDEX (PRIMARY) ON job.id = firsts.id"
        )

    def _spell_end_of_stretch(self, _: ScanSyntax, render: Render) -> str:
        return f"SET @queuety_a = (SELECT max(sort_key) FROM {self._stretch_of_index(render)})"


def _page(rows: list[Any], *, is_last: bool) -> Page:
    ordered = sorted(rows, key=itemgetter(0))
    return Page(
        [Lane(lane, job, weight_of(lane, policy)) for lane, job, policy in ordered], is_last
    )


READY_LANES = LaneScan(jobs.c.state == State.READY, f"FORCE INDEX ({INDEX})")
WAITING_LANES = LaneScan(jobs.c.held_by == param("gate", jobs.c.held_by))
