"""Cancelling the jobs of a batch or a workflow, however many there are.

Workers lock a job and then its owner, so whoever holds the owner must not wait for a job. What is
locked, or beyond the first slice, is noted and left to the workers.
"""

from __future__ import annotations

from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

from sqlalchemy import select

from queuety.store import manage
from queuety.store.sql import LIMIT, delete_rows, lock_rows, param, update_rows
from queuety.store.states import ROW_COLUMNS, JobRow, State
from queuety.store.store import Store
from queuety.store.tables import jobs
from queuety.store.tables.orchestration import recalls
from queuety.store.transaction import Transaction

SLICE = 1000

_OWNED = (
    select(jobs.c.id, jobs.c.state)
    .where(jobs.c.owner == param("of_owner", jobs.c.owner))
    .limit(LIMIT)
    .with_hint(jobs, "FORCE INDEX (queuety_jobs_owned)", "mysql")
)
_LAST = _OWNED.order_by(jobs.c.id.desc())
_BETWEEN = _OWNED.where(
    jobs.c.id > param("above", jobs.c.id), jobs.c.id <= param("upto", jobs.c.id)
).order_by(jobs.c.id)
_LOCK_FREE_JOBS = lock_rows(jobs, *ROW_COLUMNS, skip_locked=True)
_ADD = recalls.insert().inline()
_OWED = select(recalls.c.id).order_by(recalls.c.id).limit(LIMIT)
_LOCK = lock_rows(recalls, *list(recalls.c)[1:], skip_locked=True)
_MOVE_ON = update_rows(recalls)
_DELETE = delete_rows(recalls)


class Reach(IntEnum):
    """The furthest state in which a job is still cancelled."""

    UNSTARTED = State.HELD
    RUNNING = State.PROCESSING
    BURIED = State.BURIED


class Recall(NamedTuple):
    owner: str
    above: int  # with `upto`, the ids still to be seen to
    upto: int
    reach: int
    note: str


def prepare(tx: Transaction, owner: str, reach: Reach, note: str) -> Recall:
    """For the jobs that `owner` has now, and none that it gets later."""
    return Recall(owner, 0, tx.value(_LAST, of_owner=owner, limit=1) or 0, int(reach), note)


def carry_out(tx: Transaction, recall: Recall) -> None:
    if recall.upto and (above := _cancel_slice(tx, recall)) < recall.upto:
        tx.run(_ADD, **recall._replace(above=above)._asdict())


def cancel_held(tx: Transaction, job_ids: Collection[int], note: str) -> None:
    """For jobs that this transaction has locked already."""
    if job_ids:
        manage.cancel_all(tx, manage.lock(tx, job_ids), note)


def do_owed(store: Store) -> bool:
    """Do a slice of each of the oldest recalls, and give whether that got anywhere."""
    owed = store.read(lambda tx: tx.column(_OWED, limit=10))
    return sum(store.write(_carry_on, recall_id) for recall_id in owed) > 0


def _carry_on(tx: Transaction, recall_id: int) -> bool:
    for row in tx.rows(_LOCK, ids=[recall_id]):
        recall = Recall(*row)
        if (above := _cancel_slice(tx, recall)) < recall.upto:
            tx.run(_MOVE_ON, ids=[recall_id], above=above)
        else:
            tx.run(_DELETE, ids=[recall_id])
        return above > recall.above
    return False


def _cancel_slice(tx: Transaction, recall: Recall) -> int:
    """Gives the id up to which every job has been seen to."""
    owner, above, upto, reach, note = recall
    states = {state for state in State if state <= reach and state not in manage.PURGEABLE}
    found = tx.rows(_BETWEEN, of_owner=owner, above=above, upto=upto, limit=SLICE)
    wanted = {job_id for job_id, state in found if state in states}
    locked = [JobRow(*row) for row in tx.rows(_LOCK_FREE_JOBS, ids=wanted)]
    manage.cancel_all(tx, [job for job in locked if job.state in states], note)
    if missed := wanted - {job.id for job in locked}:
        return int(min(missed) - 1)
    return int(found[-1][0]) if len(found) == SLICE else upto
