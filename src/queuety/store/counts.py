"""Counting jobs: exactly, or only up to a number, which costs the same in a table of any size."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeAlias

from sqlalchemy import Select, func, select

from queuety.checks import MAX_COUNT
from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.options import Priority
from queuety.jobs.records import JobStatus
from queuety.store import lines
from queuety.store.sql import LIMIT, NOW, param
from queuety.store.states import State, tier_of
from queuety.store.tables import jobs
from queuety.store.ties import tied_at
from queuety.store.transaction import Transaction

Totals: TypeAlias = dict[str, Counter[State]]  # by queue

# Within a priority jobs are in order of id, and a retried one is newer than its id says.
FRONT_SEARCHED_FOR_OLDEST = 20


def _count_of(rows: Select[Any]) -> Select[Any]:
    return select(func.count()).select_from(rows.subquery())


_ALL = select(jobs.c.state, jobs.c.queue, func.count()).group_by(jobs.c.state, jobs.c.queue)
_HOOKS = select(jobs.c.state, jobs.c.queue).where(jobs.c.owner == HOOK_OWNER)
_HOOK_ROWS = _HOOKS.subquery()
_LESS_HOOKS = select(*_HOOK_ROWS.c, -func.count()).group_by(*_HOOK_ROWS.c)
_EXACT = _ALL.union_all(_LESS_HOOKS)  # one statement, so that both see the same moment
_IN_LINE = _count_of(lines.line(None, jobs.c.id))
_OVERDUE = lines.line(State.DELAYED, jobs.c.sort_key).where(jobs.c.sort_key <= NOW).subquery()
_COUNT_OVERDUE = select(func.count(), func.min(_OVERDUE.c.sort_key))
_FRONT = lines.line(State.READY, jobs.c.available_at)
_OLDEST_OF_EACH_TIER = select(
    *(
        select(func.min(front.c.available_at)).scalar_subquery()
        for priority in Priority
        for front in [_FRONT.where(tied_at(f"tier_{priority}")).subquery()]
    )
)
_TIERS = {f"tier_{priority}": float(tier_of(priority)) for priority in Priority}
_HELD_BY = _count_of(
    select(jobs.c.id).where(jobs.c.held_by == param("gate", jobs.c.held_by)).limit(LIMIT)
)


def exact(tx: Transaction) -> Totals:
    totals: Totals = defaultdict(Counter)
    for state, queue, number in tx.rows(_EXACT):
        totals[queue][State(state)] += number
    return totals


def capped(tx: Transaction, statuses: Collection[JobStatus], most: int) -> Totals:
    """Every queue, with each of `statuses` counted until it reaches `most`."""
    hooks = Counter(tx.rows(_HOOKS))
    totals: Totals = defaultdict(Counter)
    for state in State:
        for queue in lines.queues_in(tx, [state]):
            room = most - by_status([totals[queue]], [state.status], most)[state.status]
            if room and state.status in statuses:
                totals[queue][state] = _in_line(tx, state, queue, room, hooks)
    return totals


def stats(tx: Transaction, only_queue: str | None, most: int | None) -> dict[str, int]:
    if most is None:
        chosen = [found for queue, found in exact(tx).items() if only_queue in (None, queue)]
        return by_status(chosen, JobStatus, None)
    hooks = Counter(tx.rows(_HOOKS))
    totals = by_status([], JobStatus, most)
    for state in State:
        for queue in [only_queue] if only_queue else lines.queues_in(tx, [state]):
            if room := most - totals[state.status]:
                totals[state.status] += _in_line(tx, state, queue, room, hooks)
    return totals


def by_status(
    queues: Iterable[Mapping[State, int]], statuses: Iterable[JobStatus], most: int | None
) -> dict[str, int]:
    sums: Counter[JobStatus] = Counter()
    for by_state in queues:
        for state, number in by_state.items():
            sums[state.status] += number
    return {status.value: min(sums[status], most or sums[status]) for status in statuses}


def due(
    tx: Transaction, queue: str, by_state: Mapping[State, int], most: int | None
) -> tuple[int, float | None]:
    """How many jobs could start now, and since when the oldest could have."""
    number, times = by_state.get(State.READY, 0), []
    if number:
        [times] = tx.rows(
            _OLDEST_OF_EACH_TIER, on_queue=queue, limit=FRONT_SEARCHED_FOR_OLDEST, **_TIERS
        )
    # A delayed job stays where it is, however late, until a worker serves its queue.
    room = (most or MAX_COUNT) - number
    [(overdue, since)] = tx.rows(_COUNT_OVERDUE, on_queue=queue, limit=max(room, 1))
    known = [time for time in (*times, since) if time is not None]
    return number + min(overdue, room), min(known, default=None)


def held_by(tx: Transaction, gate: str, most: int | None) -> int:
    return int(tx.value(_HELD_BY, gate=gate, limit=most or MAX_COUNT))


def _in_line(
    tx: Transaction, state: State, queue: str, most: int, hooks: Mapping[tuple[int, str], int]
) -> int:
    hidden = hooks.get((state, queue), 0)
    limit = min(most + hidden, MAX_COUNT)
    return max(
        int(tx.value(_IN_LINE, in_state=int(state), on_queue=queue, limit=limit)) - hidden, 0
    )
