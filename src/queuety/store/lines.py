"""Looking along the one index, in which each state and queue is a line."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select

from queuety.store import controls
from queuety.store.sql import FOREVER, LIMIT, NOW, param
from queuety.store.states import State
from queuety.store.tables import edges, gates, jobs
from queuety.store.transaction import Transaction

ALL_QUEUES = "*"


def line(state: State | None, *columns: ColumnElement[Any]) -> Select[Any]:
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
_HEAD = line(State.READY, jobs.c.sort_key, jobs.c.id)
_FIRST_READY = line(State.READY, jobs.c.id).scalar_subquery()
_FIRST_DELAYED = line(State.DELAYED, jobs.c.sort_key).scalar_subquery()
_SHARED = (
    NOW,
    select(func.min(gates.c.wake_at)).scalar_subquery(),
    select(func.min(edges.c.unlinked)).where(edges.c.unlinked.is_not(None)).scalar_subquery(),
)
_LOOK = select(_FIRST_READY, _FIRST_DELAYED, *_SHARED)
_LOOK_PAST_READY = select(1, _FIRST_DELAYED, *_SHARED)


@dataclass
class Outlook:
    """What a worker could do now, found without taking any lock."""

    controls: controls.Controls
    ready: list[str]  # queues to claim from, in order
    due: list[str]  # queues with delayed jobs to promote
    gates_due: bool = False
    unlinked: bool = False
    quiet_for: float = FOREVER  # until time alone changes any of this

    @property
    def has_chores(self) -> bool:
        return self.gates_due or self.unlinked or bool(self.due)


def look(tx: Transaction, wanted: Sequence[str], *, assume_ready: bool = False) -> Outlook:
    outlook = Outlook(controls.read(tx), [], [])
    queues = [queue for queue in expand(tx, wanted) if queue not in outlook.controls.paused]
    for queue in queues or [""]:  # the gates and edges need a look even if no queue does
        statement = _LOOK_PAST_READY if assume_ready and queue else _LOOK
        [(ready, due_at, now, wake_at, unlinked)] = tx.rows(statement, on_queue=queue, limit=1)
        is_due = due_at is not None and due_at <= now
        outlook.ready += [queue] if ready or is_due else []
        outlook.due += [queue] if is_due else []
        outlook.gates_due = wake_at is not None and wake_at <= now
        outlook.unlinked = bool(unlinked)
        waits = [moment - now for moment in (due_at, wake_at) if moment is not None]
        outlook.quiet_for = max(0, min([outlook.quiet_for, *waits]))
    return outlook


def expand(tx: Transaction, wanted: Sequence[str]) -> list[str]:
    """`*` stands for every queue not named, the one with the foremost job first."""
    if ALL_QUEUES not in wanted:
        return list(wanted)
    others = [queue for queue in queues_in(tx, [State.READY, State.DELAYED]) if queue not in wanted]
    if len(others) > 1:
        others.sort(key=lambda queue: tx.rows(_HEAD, on_queue=queue, limit=1) or [(FOREVER, 0)])
    return [queue for name in wanted for queue in (others if name == ALL_QUEUES else [name])]


def queues_in(tx: Transaction, states: Collection[State]) -> list[str]:
    """The queues with jobs in these states: one step a queue, however many jobs there are."""
    found = set()
    for state in states:
        queue = ""
        while queue := tx.value(_NEXT_QUEUE, in_state=int(state), above=queue):
            found.add(queue)
    return sorted(found)
