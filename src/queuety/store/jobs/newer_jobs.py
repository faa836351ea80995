"""Jobs with an option or a kind of owner from a newer release. They are left for a newer worker."""

from __future__ import annotations

from collections.abc import Collection

from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.policy import decode_policy
from queuety.store.cluster import releases
from queuety.store.db.sql import update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import LOCK_JOBS, JobRow, State
from queuety.store.limits import wait_groups
from queuety.store.schema.tables import jobs

_PUT_OFF = update_rows(jobs).values(state=State.DELAYED, held_by=None)


def unknown_part(tx: Transaction, policy: str | None, owner: str | None) -> str | None:
    """What this release does not know of a job, in words."""
    return (decode_policy(policy).unknown if policy else None) or unknown_owner(tx, owner)


def unknown_owner(tx: Transaction, owner: str | None) -> str | None:
    kind = (owner or HOOK_OWNER).partition(":")[0]
    is_known = kind == HOOK_OWNER or kind in tx.store.observers
    return None if is_known else f"the owner kind {kind!r}"


def put_off(tx: Transaction, job_ids: Collection[int]) -> None:
    """Move ready jobs out of the way for a while. Their attempts, options and owners stay as is."""
    rows = [JobRow(*row) for row in tx.rows(LOCK_JOBS, ids=job_ids)]
    for job in rows:
        unknown = str(unknown_part(tx, job.policy, job.owner))
        releases.report_left(tx.store, f"Job {job.id} ({job.handler})", unknown)
    age = tx.now - max((job.available_at for job in rows), default=0)
    tx.send(_PUT_OFF, ids=job_ids, sort_key=tx.now + releases.pause_for_newer_worker(age))
    tx.woken.update(job.queue for job in rows)
    tx.gates.update({job.held_by for job in rows if job.held_by}, wait_groups.left_by(rows))
