"""Counting jobs: exactly, or only up to a number, which costs the same in a table of any size."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeAlias

from sqlalchemy import Select, case, func, select, union_all

from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.options import Priority
from queuety.jobs.records import JobStatus
from queuety.store.db.sql import LIMIT, NOW, param, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lane_reader import BEFORE_ALL
from queuety.store.fairness.lane_scans import READY_LANES, send_for_ready_keys
from queuety.store.fairness.lanes import has_key
from queuety.store.jobs import queue_order
from queuety.store.jobs.equal_sort_key import sort_key_is
from queuety.store.jobs.states import State, tier_of
from queuety.store.schema.tables import jobs
from queuety.store.schema.tables.orchestration import runs
from queuety.support.checks import MAX_COUNT

Totals: TypeAlias = dict[str, Counter[State]]  # by queue

# How far into each priority a capped report looks for the oldest due job.
MOST_SEARCHED_FOR_OLDEST = 50_000
MOST_KEYS_SEARCHED = 1000


def _count_of(rows: Select[Any]) -> Select[Any]:
    return select(func.count()).select_from(rows.subquery())


_ALL = select(jobs.c.state, jobs.c.queue, func.count()).group_by(jobs.c.state, jobs.c.queue)
_HOOKS = select(jobs.c.state, jobs.c.queue).where(jobs.c.owner == HOOK_OWNER)
_HOOK_ROWS = _HOOKS.subquery()
_LESS_HOOKS = select(*_HOOK_ROWS.c, -func.count()).group_by(*_HOOK_ROWS.c)
_EXACT = _ALL.union_all(_LESS_HOOKS)  # one statement, so that both see the same moment
_IN_QUEUE = _count_of(queue_order.first_jobs(None, jobs.c.id))
_OVERDUE = (
    queue_order.first_jobs(State.DELAYED, jobs.c.sort_key).where(jobs.c.sort_key <= NOW).subquery()
)
_COUNT_OVERDUE = select(func.count(), func.min(_OVERDUE.c.sort_key))
_DUE_SINCE = case(
    (jobs.c.available_at > jobs.c.created_at, jobs.c.available_at), else_=jobs.c.created_at
).label("due_since")
_DUE_SINCE_OF = select_rows(jobs, _DUE_SINCE)
_FRONT = queue_order.first_jobs(State.READY, _DUE_SINCE, jobs.c.created_at)
_FRONT_OF_EACH_TIER = union_all(
    *(
        select(func.count(), func.min(front.c.due_since), func.max(front.c.created_at))
        for priority in Priority
        for front in [_FRONT.where(sort_key_is(f"tier_{priority}")).subquery()]
    )
)
_TIERS = {f"tier_{priority}": float(tier_of(priority)) for priority in Priority}
_HELD_BY = _count_of(
    select(jobs.c.id).where(jobs.c.held_by == param("gate", jobs.c.held_by)).limit(LIMIT)
)
_RUNS = _count_of(
    select(runs.c.id).where(runs.c.status == param("in_status", runs.c.status)).limit(LIMIT)
)
_HELD = (
    select(jobs.c.queue, func.count(), func.min(_DUE_SINCE))
    .where(jobs.c.state == State.HELD)
    .group_by(jobs.c.queue)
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
        for queue in queue_order.queues_in(tx, [state]):
            room = most - by_status([totals[queue]], [state.status], most)[state.status]
            if room and state.status in statuses:
                totals[queue][state] = _in_queue(tx, state, queue, room, hooks)
    return totals


def stats(tx: Transaction, only_queue: str | None, most: int | None) -> dict[str, int]:
    if most is None:
        chosen = [found for queue, found in exact(tx).items() if only_queue in (None, queue)]
        return by_status(chosen, JobStatus, None)
    hooks = Counter(tx.rows(_HOOKS))
    totals = by_status([], JobStatus, most)
    for state in State:
        for queue in [only_queue] if only_queue else queue_order.queues_in(tx, [state]):
            if room := most - totals[state.status]:
                totals[state.status] += _in_queue(tx, state, queue, room, hooks)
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
    number = by_state.get(State.READY, 0)
    reach = MAX_COUNT if most is None else MOST_SEARCHED_FOR_OLDEST
    oldest_ready = _oldest_ready(tx, queue, reach) if number else None
    oldest_keyed = _oldest_with_fair_key(tx, queue) if number else None
    # A delayed job stays where it is, however late, until a worker serves its queue.
    room = (most or MAX_COUNT) - number
    [(overdue, since)] = tx.rows(_COUNT_OVERDUE, on_queue=queue, limit=max(room, 1))
    known = [time for time in (oldest_ready, oldest_keyed, since) if time is not None]
    return number + min(overdue, room), min(known, default=None)


def held(tx: Transaction) -> dict[str, tuple[int, float]]:
    """By queue, how many jobs are held, and for how many seconds the oldest has been due."""
    return {queue: (number, max(tx.now - since, 0)) for queue, number, since in tx.rows(_HELD)}


def runs_by_status(tx: Transaction, statuses: Iterable[str], most: int) -> dict[str, int]:
    sent = {str(each): tx.send_query(_RUNS, in_status=str(each), limit=most) for each in statuses}
    return {status: int(result.rows[0][0]) for status, result in sent.items()}


def held_by(tx: Transaction, gate: str, most: int | None) -> int:
    return int(tx.value(_HELD_BY, gate=gate, limit=most or MAX_COUNT))


def _oldest_ready(tx: Transaction, queue: str, reach: int) -> float | None:
    """Since when the longest-waiting ready job has been due.

    A priority's jobs are in order of creation, and none is due before it is created. So the search
    can stop at a job created after the oldest so far, which is soon unless many were retried.
    """
    limit = 20
    while True:
        fronts = tx.rows(_FRONT_OF_EACH_TIER, on_queue=queue, limit=limit, **_TIERS)
        oldest: float | None = min((since for count, since, _ in fronts if count), default=None)
        if limit == reach or all(count < limit or last >= oldest for count, _, last in fronts):
            return oldest
        limit = min(limit * 50, reach)


def _oldest_with_fair_key(tx: Transaction, queue: str) -> float | None:
    """The same for the first job of each key, as far as one page of keys goes."""
    if not send_for_ready_keys(tx, queue)():
        return None
    page = READY_LANES.send(tx, BEFORE_ALL, MOST_KEYS_SEARCHED, on_queue=queue)()
    firsts = [lane.first_id for lane in page.lanes if has_key(lane.sort_key)]
    return min(tx.column(_DUE_SINCE_OF, ids=firsts), default=None)


def _in_queue(
    tx: Transaction, state: State, queue: str, most: int, hooks: Mapping[tuple[int, str], int]
) -> int:
    hidden = hooks.get((state, queue), 0)
    limit = min(most + hidden, MAX_COUNT)
    return max(
        int(tx.value(_IN_QUEUE, in_state=int(state), on_queue=queue, limit=limit)) - hidden, 0
    )
