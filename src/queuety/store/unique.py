"""Unique keys. A key names its last holder, and counts as taken while that job is live.

So finishing a job never touches its key, and never waits for a caller who has locked it.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping

from sqlalchemy import select

from queuety.store.sql import Upsert, among, delete_rows, lock_rows, select_rows
from queuety.store.states import State
from queuety.store.tables import jobs, unique_keys
from queuety.store.transaction import Transaction

_HOLDERS = select_rows(unique_keys, unique_keys.c.digest, unique_keys.c.job_id)
_LOCK_HOLDERS = _HOLDERS.with_for_update()
_RESERVE = Upsert(unique_keys)
_ASSIGN = Upsert(unique_keys, "job_id")
_STATES = select_rows(jobs, jobs.c.id, jobs.c.state, jobs.c.sort_key, jobs.c.finished_at)
_HELD_BY_JOBS = select(unique_keys.c.digest).where(among(unique_keys.c.job_id))
_LOCK_IF_FREE = lock_rows(unique_keys, unique_keys.c.digest, skip_locked=True).where(
    among(unique_keys.c.job_id, "job_ids")
)
_DELETE = delete_rows(unique_keys)


def reserve(tx: Transaction, keys: Collection[str]) -> dict[str, int]:
    """Gives the live holders of `keys`, and locks the other keys until the transaction ends."""
    if not keys:
        return {}
    # Looking first keeps a mere duplicate from holding a lock for as long as its caller likes.
    holders = _live(tx, dict(tx.committed_rows(_HOLDERS, ids=keys)))
    free = sorted(set(keys) - holders.keys())
    tx.run_each(_RESERVE, ({"digest": key, "job_id": 0} for key in free))
    return holders | _live(tx, dict(tx.rows(_LOCK_HOLDERS, ids=free)))


def assign(tx: Transaction, holders: Mapping[str, int]) -> None:
    tx.run_each(_ASSIGN, ({"digest": key, "job_id": job_id} for key, job_id in holders.items()))


def forget(tx: Transaction, job_ids: Collection[int]) -> None:
    """Drop the keys of deleted jobs. One that is locked is passing to a new job."""
    keys = tx.column(_HELD_BY_JOBS, ids=job_ids)
    tx.run(_DELETE, ids=tx.column(_LOCK_IF_FREE, ids=keys, job_ids=job_ids))


def _live(tx: Transaction, holders: Mapping[str, int]) -> dict[str, int]:
    live = {}
    rows = tx.committed_rows(_STATES, ids=[job_id for job_id in holders.values() if job_id])
    for job_id, state, kept_until, finished_at in rows:
        kept = state == State.COMPLETED and kept_until > max(finished_at, tx.now)
        live[job_id] = kept or not State(state).is_finished
    return {key: job_id for key, job_id in holders.items() if live.get(job_id)}
