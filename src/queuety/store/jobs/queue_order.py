"""Reading the one index, which keeps the jobs of each state and queue in order."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Select, select

from queuety.store.db.sql import LIMIT, param
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.schema.tables import jobs


def first_jobs(state: State | None, *columns: ColumnElement[Any]) -> Select[Any]:
    """The first `limit` jobs on `on_queue`, in this state or else in `in_state`."""
    return (
        select(*columns)
        .where(jobs.c.state == (param("in_state", jobs.c.state) if state is None else state))
        .where(jobs.c.queue == param("on_queue", jobs.c.queue))
        .order_by(jobs.c.sort_key, jobs.c.id)
        .limit(LIMIT)
        .with_hint(jobs, "FORCE INDEX (queuety_jobs_line)", "mysql")
    )


_NEXT_QUEUE = (
    select(jobs.c.queue)
    .where(jobs.c.state == param("in_state", jobs.c.state))
    .where(jobs.c.queue > param("above", jobs.c.queue))
    .order_by(jobs.c.queue)
    .limit(1)
    .with_hint(jobs, "FORCE INDEX (queuety_jobs_line)", "mysql")
)


def queues_in(tx: Transaction, states: Collection[State]) -> list[str]:
    """The queues with jobs in these states: one step a queue, however many jobs there are."""
    found = set()
    for state in states:
        queue = ""
        while queue := tx.value(_NEXT_QUEUE, in_state=int(state), above=queue):
            found.add(queue)
    return sorted(found)
