"""Locking the first jobs of any number of queues, in one statement."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement

from queuety.store.db.pipeline import Result
from queuety.store.db.scan_syntax import PostgreSQLScans, Render, Scan, ScanSyntax
from queuety.store.db.sql import LIMIT, NOW
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.queue_heads import QUEUES
from queuety.store.jobs.scan_positions import FROM_POSITION, positions_table
from queuety.store.jobs.states import State
from queuety.store.schema.tables import jobs

SLICE = 1000

_IS_READY = f"state = {State.READY}"
_LOCK_DUE = Scan(
    lambda syntax, render: syntax.lock_in_any_order(
        render(jobs.c.id, jobs.c.queue, jobs.c.tier, jobs.c.policy),
        render(QUEUES),
        f"state = {State.DELAYED} AND sort_key <= {render(NOW)}",
        render(LIMIT),
    )
)


class ReadyScan:
    """Locks and reads these columns of ready jobs, in the order in which they are to run.

    `within` makes a larger statement of the scan's SQL.
    """

    def __init__(
        self,
        *columns: ColumnElement[Any],
        within: Callable[[str, Render], str] = lambda scan, _: scan,
    ) -> None:
        def from_head(syntax: ScanSyntax, render: Render) -> str:
            scan = syntax.lock_in_order(render(*columns), render(QUEUES), _IS_READY, render(LIMIT))
            return within(scan, render)

        def from_positions(syntax: PostgreSQLScans, render: Render) -> str:
            wanted, where = positions_table(render), f"{_IS_READY} AND {FROM_POSITION}"
            scan = syntax.lock_for_each(wanted, render(*columns), where, render(LIMIT))
            return within(scan, render)

        self._from_head, self._from_positions = Scan(from_head), Scan(from_positions)

    def send(self, tx: Transaction, queues: Sequence[str], most: int, **values: Any) -> Result:
        if known := tx.store.scan_positions:
            known.rewind(tx)
            if positions := known.of(queues):
                return tx.send_query(
                    self._from_positions, positions=positions, limit=most, **values
                )
        return tx.send_query(self._from_head, queues=queues, limit=most, **values)


class DueJob(NamedTuple):
    queue: str
    tier: int
    policy: str | None


def lock_due(tx: Transaction, queues: Sequence[str]) -> dict[int, DueJob]:
    """Each queue's delayed jobs that are due, or a slice of them, by id."""
    found: dict[int, DueJob] = {}
    while queues:
        rows = tx.rows(_LOCK_DUE, queues=queues, limit=SLICE)
        found.update((job_id, DueJob(*rest)) for job_id, *rest in rows)
        if len(rows) < SLICE:
            break
        # One queue's backlog must not hold up the others. The last one reached was cut short.
        *served, last = dict.fromkeys(queue for _, queue, *_ in rows)
        queues = [queue for queue in queues if queue not in (served or [last])]
    return found
