"""The jobs that wait at a gate. Those of each queue are ordered by priority and then id."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import or_, select

from queuety.store.db.sql import LIMIT, NUMBER, lock_rows, param, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.schema.tables import jobs

FRONT = (-2, 0)  # the place ahead of every job
LARGEST_PAGE = 1000

WAITS_HERE = (jobs.c.held_by == param("gate", jobs.c.held_by)) & (
    jobs.c.queue == param("on_queue", jobs.c.queue)
)
_TIER, _ID = param("from_tier", jobs.c.tier), param("from_id", jobs.c.id)
_WAITERS = (
    select(NUMBER, jobs.c.tier, jobs.c.id, jobs.c.state, jobs.c.handler, jobs.c.policy)
    .where(WAITS_HERE)
    .where(jobs.c.tier >= _TIER, or_(jobs.c.tier > _TIER, jobs.c.id > _ID))
    .order_by(jobs.c.tier, jobs.c.id)
    .limit(LIMIT)
    .with_hint(jobs, "FORCE INDEX (queuety_jobs_held)", "mysql")
)
_LOCK_IF_FREE = lock_rows(jobs, jobs.c.id, jobs.c.held_by, skip_locked=True)
_WAKE = update_rows(jobs).values(state=State.READY)
_HOLD = update_rows(jobs).values(state=State.HELD, held_by=param("gate", jobs.c.held_by))


class Line(NamedTuple):
    """The jobs of one queue that wait at a gate. Its fields are the parameters of `WAITS_HERE`."""

    gate: str
    on_queue: str


class Row(NamedTuple):
    tier: int
    id: int
    state: int  # held, or ready if it has been woken
    handler: str
    policy: str | None


def in_order(tx: Transaction, first_pages: Mapping[Line, int]) -> list[Iterator[Row]]:
    """The jobs of each line, read a page at a time as the caller iterates.

    The first pages, of these sizes, are all sent for at once.
    """

    def page_of(line: Line, size: int, after: tuple[int, int]) -> dict[str, object]:
        return line._asdict() | {"limit": size, "from_tier": after[0], "from_id": after[1]}

    def read_on(number: int, line: Line, size: int) -> Iterator[Row]:
        page = read_first()[number]
        while True:
            yield from map(Row._make, sorted(page))
            if len(page) < size:
                return
            size = min(size * 8, LARGEST_PAGE)
            [page] = tx.query_each(_WAITERS, [page_of(line, size, max(page)[:2])])()

    sizes = [(line, min(size, LARGEST_PAGE)) for line, size in first_pages.items()]
    read_first = tx.query_each(_WAITERS, [page_of(line, size, FRONT) for line, size in sizes])
    return [read_on(number, line, size) for number, (line, size) in enumerate(sizes)]


def lock_if_free(tx: Transaction, job_ids: Collection[int]) -> set[int]:
    """Lock those that still wait. Locked rows are skipped, since we hold a gate."""
    return {job_id for job_id, gate in tx.rows(_LOCK_IF_FREE, ids=job_ids) if gate}


def wake(tx: Transaction, job_ids: Collection[int]) -> None:
    tx.made_ready += job_ids
    tx.send(_WAKE, ids=job_ids)


def hold(tx: Transaction, gate_of: Mapping[int, str]) -> None:
    by_gate = defaultdict(list)
    for job_id, gate in gate_of.items():
        by_gate[gate].append(job_id)
    tx.run_each(_HOLD, ({"gate": gate, "ids": ids} for gate, ids in by_gate.items()))
