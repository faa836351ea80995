"""The lines of jobs that wait at gates: one a gate and queue, by priority and then id."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import or_, select

from queuety.store.sql import LIMIT, lock_rows, param, update_rows
from queuety.store.states import State
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction

FRONT = (-2, 0)  # the place ahead of every job

_TIER, _ID = param("from_tier", jobs.c.tier), param("from_id", jobs.c.id)
_LINE = (
    select(jobs.c.tier, jobs.c.id, jobs.c.state, jobs.c.handler, jobs.c.policy)
    .where(jobs.c.held_by == param("gate", jobs.c.held_by))
    .where(jobs.c.queue == param("on_queue", jobs.c.queue))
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


def line(tx: Transaction, gate: str, queue: str, first_page: int) -> Iterator[Row]:
    """Read only as far as the caller goes, however long the line."""
    place, page = FRONT, first_page
    while True:
        rows = tx.rows(
            _LINE, gate=gate, on_queue=queue, limit=page, from_tier=place[0], from_id=place[1]
        )
        yield from map(Row._make, rows)
        if len(rows) < page:
            return
        place, page = rows[-1][:2], min(page * 8, 1000)


def lock_if_free(tx: Transaction, job_ids: Collection[int]) -> set[int]:
    """Those that still wait. To wait for a row while holding its gate could deadlock."""
    return {job_id for job_id, gate in tx.rows(_LOCK_IF_FREE, ids=job_ids) if gate}


def wake(tx: Transaction, job_ids: Collection[int]) -> None:
    tx.run(_WAKE, ids=job_ids)


def hold(tx: Transaction, gate_of: Mapping[int, str]) -> None:
    by_gate = defaultdict(list)
    for job_id, gate in gate_of.items():
        by_gate[gate].append(job_id)
    tx.run_each(_HOLD, ({"gate": gate, "ids": ids} for gate, ids in by_gate.items()))
