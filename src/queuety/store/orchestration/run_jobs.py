"""The jobs of durable functions' runs."""

from __future__ import annotations

from collections.abc import Collection

from sqlalchemy import select

from queuety.jobs.branch_tokens import CAUGHT, STEP, TURN
from queuety.store.db.sql import among, lock_rows, param, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import actions
from queuety.store.jobs.states import State
from queuety.store.schema.tables import jobs

_OWNED = select(jobs.c.id, jobs.c.branch_token, jobs.c.state).with_hint(
    jobs, "FORCE INDEX (queuety_jobs_owned)", "mysql"
)
# Neither names a state, which would tempt the planner to read every job in that state.
_NEWER = _OWNED.where(jobs.c.owner == param("of_owner", jobs.c.owner)).where(
    jobs.c.id > param("above", jobs.c.id)
)
_OF_OWNERS = _OWNED.where(among(jobs.c.owner), jobs.c.state + 0 == State.BURIED.value)
_LOCK_FREE = lock_rows(jobs, jobs.c.id, skip_locked=True)
_MARK_CAUGHT = update_rows(jobs).values(branch_token=CAUGHT)


def live(tx: Transaction, owner: str, above: int) -> list[tuple[int, str]]:
    """The id and the branch token of each unfinished job whose id is above this."""
    found = tx.rows(_NEWER, of_owner=owner, above=above)
    return [(job_id, token) for job_id, token, state in found if state <= State.PROCESSING]


def mark_caught(tx: Transaction, job_ids: Collection[int]) -> None:
    """Whoever holds a run must not wait for a job. One that is being retried, its run cancels."""
    tx.send(_MARK_CAUGHT, ids=tx.column(_LOCK_FREE, ids=job_ids))


def delete_buried(tx: Transaction, run_ids: Collection[int]) -> None:
    """For runs that are being purged, whose buried jobs nobody can retry any more."""
    found = tx.rows(_OF_OWNERS, ids=[f"workflow:{run_id}" for run_id in run_ids])
    ours = [job_id for job_id, token, _ in found if token.startswith((CAUGHT, STEP, TURN))]
    if buried := [job for job in actions.lock(tx, ours) if job.state == State.BURIED]:
        actions.delete_all(tx, buried)
