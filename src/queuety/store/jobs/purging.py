"""Deleting the finished jobs that have been kept for long enough, in slices."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from math import inf
from typing import NamedTuple

from sqlalchemy import func, or_, select

from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.policy import decode_policy
from queuety.store.db.database import Database
from queuety.store.db.sql import param, seconds, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import actions, newer_jobs, purge_timers, queue_heads, queue_order
from queuety.store.jobs.states import PURGEABLE, State
from queuety.store.schema.tables import jobs
from queuety.store.sequences import members

LOOK_BACK_EVERY = 3600
_HOOK_MARGIN = 60  # a hook is stamped a little later than the burial that it is written with

Place = tuple[float, int]  # a sort key and an id
_FRONT: Place = (0.0, 0)


class _Row(NamedTuple):
    sort_key: float
    id: int
    state: int
    finished_at: float | None
    policy: str | None
    owner: str | None


_COLUMNS = [jobs.c[name] for name in _Row._fields]
_BY_ID = select_rows(jobs, *_COLUMNS)
_FINISHED_BETWEEN = (
    queue_order.first_jobs(None, *_COLUMNS)
    .where(jobs.c.sort_key.between(seconds("since"), seconds("until")))
    .where(or_(jobs.c.sort_key > seconds("since"), jobs.c.id > param("above", jobs.c.id)))
)
_OLDEST_HOOKS = (
    select(jobs.c.queue, func.min(jobs.c.created_at))
    .where(jobs.c.owner == param("of_owner", jobs.c.owner))
    .group_by(jobs.c.queue)
)


class _Slice(NamedTuple):
    old: list[int]
    timed: list[int]  # those whose timers are due
    places: dict[tuple[State, str], Place]
    is_full: bool


class Purge:
    """It remembers how far it has passed over old jobs that stay, so as not to read them again.

    `days` is for the jobs that are not buried and have no `keep_for`.
    """

    def __init__(self, store: Database, days: float) -> None:
        self._store = store
        self._ages = dict.fromkeys(PURGEABLE, days * 86400)
        if (buried_days := store.settings.buried_retention_days) is not None:
            self._ages[State.BURIED] = buried_days * 86400
        self._places: dict[tuple[State, str], Place] = {}
        self._look_back_at = 0.0

    @property
    def shortest_age(self) -> float:
        return min(self._ages.values())

    def run(self) -> Iterator[int]:
        """Gives how many jobs each slice deleted."""
        has_more = True
        while has_more:
            count, has_more = self.run_slice()
            if count:
                yield count

    def run_slice(self) -> tuple[int, bool]:
        """Gives how many jobs it deleted, and whether there may be more."""
        found = self._store.read(self._find)
        count = self._store.write(self._delete, found) if found.old or found.timed else 0
        self._places |= found.places
        return count, found.is_full

    def _find(self, tx: Transaction) -> _Slice:
        timed = purge_timers.TIMERS.due(tx, actions.SLICE)
        old: list[int] = []
        places = {}
        room = actions.SLICE - len(timed)
        for state, queue, until in self._queues_with_old_jobs(tx):
            if not room:
                break
            since, above = self._places.get((state, queue), _FRONT)
            span = {"since": since, "above": above, "until": until, "limit": room}
            found = tx.rows(_FINISHED_BETWEEN, in_state=int(state), on_queue=queue, **span)
            rows = [_Row(*row) for row in found]
            room -= len(rows)
            kept_until = self._times_to_go(tx, rows)
            for row in rows:
                if kept_until[row.id] <= tx.now:
                    old.append(row.id)
                else:
                    places[state, queue] = row.sort_key, row.id
        return _Slice(old, timed, places, is_full=not room)

    def _queues_with_old_jobs(self, tx: Transaction) -> Iterator[tuple[State, str, float]]:
        """Each with the last sort key that is old enough."""
        # A buried job has no timer, and nor has one that 0.1.0 cancelled.
        if tx.now >= self._look_back_at:
            self._places, self._look_back_at = {}, tx.now + LOOK_BACK_EVERY
        for state, age in self._ages.items():
            heads = queue_heads.timed_heads(tx, state, ahead=-age).rows
            # A failure hook that has yet to run needs the payload of its buried job.
            may_owe_hooks = heads and state is State.BURIED
            hooks = dict(tx.rows(_OLDEST_HOOKS, of_owner=HOOK_OWNER)) if may_owe_hooks else {}
            for queue, _ in heads:
                yield state, queue, min(tx.now - age, hooks.get(queue, inf) - _HOOK_MARGIN)

    def _times_to_go(self, tx: Transaction, rows: Sequence[_Row]) -> dict[int, float]:
        """A buried job that holds a sequence never goes, since that would let the rest run."""
        keys = {
            row.id: key
            for row in rows
            if row.state == State.BURIED and (key := decode_policy(row.policy).sequence)
        }
        holding = keys.keys() - members.missing(tx, keys) if keys else ()
        return {row.id: inf if row.id in holding else self._kept_until(tx, row) for row in rows}

    def _kept_until(self, tx: Transaction, job: _Row) -> float:
        age = self._ages.get(State(job.state))
        is_buried = job.state == State.BURIED
        if age is None or (is_buried and newer_jobs.unknown_owner(tx, job.owner)):
            return inf
        if not (keep_for := decode_policy(job.policy).keep_for):
            return job.sort_key + age
        # The sort key of a completed job is the end of its `unique_for`.
        return max((job.finished_at or 0) + keep_for, job.sort_key + (age if is_buried else 0))

    def _delete(self, tx: Transaction, found: _Slice) -> int:
        locked = actions.lock(tx, {*found.old, *found.timed})
        until = self._read_again(tx, [job.id for job in locked])
        going = [job for job in locked if until[job.id] <= tx.now]
        later = {job: at for job in found.timed if tx.now < (at := until.get(job, inf)) < inf}
        purge_timers.TIMERS.clear(tx, [job for job in found.timed if job not in later])
        purge_timers.TIMERS.reset(tx, later)
        actions.delete_all(tx, going)
        return len(going)

    def _read_again(self, tx: Transaction, job_ids: Collection[int]) -> dict[int, float]:
        """One of them may have been retried, and even have finished, since it was found."""
        return self._times_to_go(tx, [_Row(*row) for row in tx.rows(_BY_ID, ids=job_ids)])
