"""Letting only the job at the front of a sequence into a claim."""

from __future__ import annotations

from collections.abc import Mapping

from queuety.store.db.sql import lock_rows, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import LOCK_JOBS, NO_GATE, JobRow, State
from queuety.store.jobs.transition import apply
from queuety.store.schema.tables import jobs, sequence_members
from queuety.store.sequences import heads, members, repair, waking

LOOK_AGAIN_AFTER = 0.05  # when another worker is changing the front at that moment

_LOCK_MEMBERS_IF_FREE = lock_rows(sequence_members, sequence_members.c.job_id, skip_locked=True)
_STATES = select_rows(jobs, jobs.c.id, jobs.c.state, jobs.c.policy)


def turn_away(tx: Transaction, keys: Mapping[int, str], *, admit: bool = True) -> set[int]:
    """Hold those of these locked, ready jobs whose turn has not come, and give their ids.

    `keys` has each job's sequence. With `admit`, the others become the heads of theirs.
    """
    keys = heads.take_over(tx, keys) if admit else keys
    fronts = members.send_for_fronts(tx, set(keys.values()))()
    behind = {
        job_id: front
        for job_id, key in keys.items()
        if (front := fronts[key].job_id) not in (None, job_id)
    }
    new_heads = {
        job_id: key
        for job_id, key in keys.items()
        if admit and job_id not in behind and not fronts[key].head
    }
    beaten = heads.take(tx, new_heads)
    if behind or beaten:
        _set_aside(tx, keys, behind, beaten)
    return behind.keys() | beaten


def _set_aside(
    tx: Transaction, keys: Mapping[int, str], behind: Mapping[int, int | None], beaten: set[int]
) -> None:
    """`behind` has, for each job to be held, the one at the front of its sequence."""
    in_front = {front: keys[job_id] for job_id, front in behind.items() if front}
    # While we have this lock the job in front cannot leave, so it is sure to see whom we hold.
    staying = tx.send_query(_LOCK_MEMBERS_IF_FREE, ids=in_front)
    seen = tx.send_query(_STATES, ids=in_front)
    read_fronts = members.send_for_fronts(tx, set(in_front.values()))
    locked = tx.send_query(LOCK_JOBS, ids=behind.keys() | beaten)
    tx.send_for_now()
    # Release 0.1.0 retries a job without giving it a place.
    members.join(tx, members.missing(tx, {job_id: keys[job_id] for job_id in behind}).items())
    fronts = read_fronts()
    pinned = {front for (front,) in staying.rows if fronts[in_front[front]].job_id == front}
    apply(
        tx,
        [
            StateChange(job, State.HELD, held_by=NO_GATE)
            if behind.get(job.id) in pinned
            else StateChange(job, State.DELAYED, tx.now + LOOK_AGAIN_AFTER)
            for job in (JobRow(*row) for row in locked.rows)
        ],
    )
    repaired = repair.take_out_ended(tx, {front: in_front[front] for front in pinned}, seen.rows)
    waking.wake_firsts(tx, {key: front.first for key, front in repaired.items() if front.first})
