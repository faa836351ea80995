"""The jobs that wait at a gate. Those of each queue are ordered by priority and then id."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import or_, select

from queuety.store.db.pipeline import Result
from queuety.store.db.sql import LIMIT, lock_rows, param, update_rows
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
    select(jobs.c.tier, jobs.c.id, jobs.c.state, jobs.c.handler, jobs.c.policy)
    .where(WAITS_HERE)
    .where(jobs.c.tier >= _TIER, or_(jobs.c.tier > _TIER, jobs.c.id > _ID))
    .order_by(jobs.c.tier, jobs.c.id)
    .limit(LIMIT)
    .with_hint(jobs, "FORCE INDEX (queuety_jobs_held)", "mysql")
)
_LOCK_IF_FREE = lock_rows(jobs, jobs.c.id, jobs.c.held_by, skip_locked=True)
_WAKE = update_rows(jobs).values(state=State.READY)
_HOLD = update_rows(jobs).values(state=State.HELD, held_by=param("gate", jobs.c.held_by))


class Row(NamedTuple):
    tier: int
    id: int
    state: int  # held, or ready if it has been woken
    handler: str
    policy: str | None


def in_order(tx: Transaction, gate: str, queue: str, first_page: int) -> Iterator[Row]:
    """The jobs of one queue that wait at a gate, read a page at a time as the caller iterates.

    The first page is sent for at once, so that those of many gates share a round trip.
    """

    def send_for(size: int, after: tuple[int, int]) -> Result:
        return tx.send_query(
            _WAITERS, gate=gate, on_queue=queue, limit=size, from_tier=after[0], from_id=after[1]
        )

    def read_on(page: Result, size: int) -> Iterator[Row]:
        while True:
            yield from map(Row._make, page.rows)
            if len(page.rows) < size:
                return
            size = min(size * 8, LARGEST_PAGE)
            page = send_for(size, page.rows[-1][:2])

    first_page = min(first_page, LARGEST_PAGE)
    return read_on(send_for(first_page, FRONT), first_page)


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
