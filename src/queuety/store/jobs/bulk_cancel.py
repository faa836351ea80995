"""Cancelling the jobs of a batch or a workflow, however many there are.

Workers lock a job and then its owner, so whoever holds the owner must not wait for a job. What is
locked, or beyond the first slice, is noted and left to the workers, whose claims start none of it.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from enum import IntEnum
from typing import NamedTuple

from sqlalchemy import select

from queuety.store.db.database import Database
from queuety.store.db.sql import LIMIT, among, delete_rows, lock_rows, param, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import actions, newer_jobs
from queuety.store.jobs.states import LOCK_FREE_JOBS, PURGEABLE, JobRow, State
from queuety.store.schema.tables import jobs
from queuety.store.schema.tables.orchestration import bulk_cancels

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
_ADD = bulk_cancels.insert().inline()
_OWED = select(bulk_cancels.c.id, bulk_cancels.c.owner).order_by(bulk_cancels.c.id).limit(LIMIT)
_OWED_BY_OWNERS = select(
    *(bulk_cancels.c[name] for name in ("id", "owner", "above", "upto", "note"))
).where(among(bulk_cancels.c.owner))
_LOCK = lock_rows(bulk_cancels, *list(bulk_cancels.c)[1:], skip_locked=True)
_MOVE_ON = update_rows(bulk_cancels)
_DELETE = delete_rows(bulk_cancels)


class CancelScope(IntEnum):
    """The furthest state in which a job is still cancelled."""

    UNSTARTED = State.HELD
    RUNNING = State.PROCESSING
    BURIED = State.BURIED


class BulkCancel(NamedTuple):
    owner: str
    above: int  # with `upto`, the ids still to be seen to
    upto: int
    scope: int
    note: str


def prepare(tx: Transaction, owner: str, scope: CancelScope, note: str) -> BulkCancel:
    """For the jobs that `owner` has now, and none that it gets later."""
    return BulkCancel(owner, 0, tx.value(_LAST, of_owner=owner, limit=1) or 0, int(scope), note)


def carry_out(tx: Transaction, cancel: BulkCancel) -> None:
    if cancel.upto and (above := _cancel_slice(tx, cancel)) < cancel.upto:
        leave_to_workers(tx, cancel._replace(above=above))


def leave_to_workers(tx: Transaction, cancel: BulkCancel) -> None:
    tx.send(_ADD, **cancel._asdict())


def cancel_some(tx: Transaction, owner: str, job_ids: Collection[int], note: str) -> None:
    """Cancel these jobs of an owner that this transaction holds."""
    locked = [JobRow(*row) for row in tx.rows(LOCK_FREE_JOBS, ids=job_ids)]
    if locked:
        actions.cancel_all(tx, locked, note)
    missed = set(job_ids) - {job.id for job in locked}
    owed = (BulkCancel(owner, one - 1, one, CancelScope.BURIED.value, note) for one in missed)
    tx.run_each(_ADD, (cancel._asdict() for cancel in owed))


def cancel_held(tx: Transaction, job_ids: Collection[int], note: str) -> None:
    """For jobs that this transaction has locked already."""
    if job_ids:
        actions.cancel_all(tx, actions.lock(tx, job_ids), note)


def cancel_if_owed(tx: Transaction, owners: Mapping[int, str]) -> bool:
    """Cancel those of a claim's jobs that a bulk cancel has yet to reach. Gives whether any was.

    `owners` has the owner of each job, by the job's id.
    """
    if not owners:
        return False
    has_cancelled = False
    for cancel_id, owner, above, upto, note in tx.rows(_OWED_BY_OWNERS, ids=set(owners.values())):
        if job_ids := [job for job, its in owners.items() if its == owner and above < job <= upto]:
            cancel_held(tx, job_ids, note)
            _carry_on(tx, cancel_id)  # or the next claim would meet the next few
            has_cancelled = True
    return has_cancelled


def continue_bulk_cancels(store: Database) -> bool:
    """Do a slice of each of the oldest bulk cancels, and give whether that got anywhere."""
    return sum(store.write(_carry_on, cancel_id) for cancel_id in store.read(_oldest)) > 0


def _oldest(tx: Transaction) -> list[int]:
    owed = tx.rows(_OWED, limit=SLICE)
    return [cancel_id for cancel_id, owner in owed if not newer_jobs.unknown_owner(tx, owner)][:10]


def _carry_on(tx: Transaction, cancel_id: int) -> bool:
    for row in tx.rows(_LOCK, ids=[cancel_id]):
        cancel = BulkCancel(*row)
        if (above := _cancel_slice(tx, cancel)) < cancel.upto:
            tx.run(_MOVE_ON, ids=[cancel_id], above=above)
        else:
            tx.run(_DELETE, ids=[cancel_id])
        return above > cancel.above
    return False


def _cancel_slice(tx: Transaction, cancel: BulkCancel) -> int:
    """Gives the id up to which every job has been seen to."""
    owner, above, upto, scope, note = cancel
    states = {state for state in State if state <= scope and state not in PURGEABLE}
    found = tx.rows(_BETWEEN, of_owner=owner, above=above, upto=upto, limit=SLICE)
    wanted = {job_id for job_id, state in found if state in states}
    locked = [JobRow(*row) for row in tx.rows(LOCK_FREE_JOBS, ids=wanted)]
    actions.cancel_all(tx, [job for job in locked if job.state in states], note)
    if missed := wanted - {job.id for job in locked}:
        return int(min(missed) - 1)
    return int(found[-1][0]) if len(found) == SLICE else upto
