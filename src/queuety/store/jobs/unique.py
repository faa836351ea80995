"""Unique keys. A key names its last holder, and counts as taken while that job is live.

So finishing a job never touches its key, and never waits for a caller who has locked it.

A running job that has been asked to stop is no longer live, but must not overlap its replacement.
So until its attempt ends it holds a permit in a gate named after the key, and the replacement
waits for that gate to be empty.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping

from msgspec.structs import replace
from sqlalchemy import exists, select

from queuety.jobs.demands import Demand
from queuety.jobs.policy import decode_policy
from queuety.store.db.sql import Upsert, among, delete_rows, lock_rows, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.expiry_timers import expiry_of
from queuety.store.jobs.states import State
from queuety.store.schema.tables import gates, jobs, permits, unique_keys

GATE_PREFIX = "unique:"

_HOLDERS = select_rows(unique_keys, unique_keys.c.digest, unique_keys.c.job_id)
_LOCK_HOLDERS = _HOLDERS.with_for_update()
_LOCK_HOLDERS_IF_FREE = _HOLDERS.with_for_update(skip_locked=True)
_RESERVE = Upsert(unique_keys)
_ASSIGN = Upsert(unique_keys, "job_id")
_IS_STOPPING = exists().where(permits.c.job_id == jobs.c.id, permits.c.gate.like(f"{GATE_PREFIX}%"))
_STATES = select_rows(
    jobs,
    *(jobs.c.id, jobs.c.state, jobs.c.sort_key, jobs.c.finished_at),
    *(jobs.c.policy, jobs.c.available_at, _IS_STOPPING),
)
_GATES = select_rows(gates, gates.c.gate)
_HELD_BY_JOBS = select(unique_keys.c.digest).where(among(unique_keys.c.job_id))
_LOCK_IF_FREE = lock_rows(unique_keys, unique_keys.c.digest, skip_locked=True).where(
    among(unique_keys.c.job_id, "job_ids")
)
_DELETE = delete_rows(unique_keys)


def reserve(tx: Transaction, keys: Collection[str]) -> dict[str, int]:
    """Gives the live holders of `keys`, and locks the other keys until the transaction ends."""
    if not keys:
        return {}
    # Read first, so that a duplicate takes no lock for the rest of its caller's transaction.
    live = _live(tx, dict(tx.committed_rows(_HOLDERS, ids=keys)))
    return live | _live(tx, lock(tx, set(keys) - live.keys()))


def live_holders(tx: Transaction, keys: Collection[str]) -> dict[str, int]:
    """Like `reserve`, for a reader: it locks nothing."""
    return _live(tx, last_holders(tx, keys)) if keys else {}


def lock(tx: Transaction, keys: Collection[str]) -> dict[str, int]:
    """Lock the keys, making those that are missing. Gives each one's last holder, or 0."""
    tx.run_each(_RESERVE, ({"digest": key, "job_id": 0} for key in sorted(keys)))
    locked = tx.send_query(_LOCK_HOLDERS, ids=keys)
    if keys:
        tx.send_for_now()
    return dict(locked.rows)


def lock_if_free(tx: Transaction, keys: Collection[str]) -> dict[str, int]:
    """The last holders of those keys that exist, and that nobody else has locked."""
    return dict(tx.rows(_LOCK_HOLDERS_IF_FREE, ids=keys))


def last_holders(tx: Transaction, keys: Collection[str]) -> dict[str, int]:
    return dict(tx.rows(_HOLDERS, ids=keys))


def still_stopping(tx: Transaction, keys: Collection[str]) -> set[str]:
    """Those of the reserved `keys` whose former holder may still be running."""
    if not keys:
        return set()
    found = tx.committed_rows(_GATES, ids=[GATE_PREFIX + key for key in keys])
    return {gate.removeprefix(GATE_PREFIX) for (gate,) in found}


def permit_while_stopping(key: str) -> Demand:
    return Demand(GATE_PREFIX + key, None)


def waiting_for_twin(policy: str | None, key: str) -> str:
    """A job's policy, changed so that no claim starts it while the holder of `key` is stopping."""
    old = decode_policy(policy)
    wait = Demand(GATE_PREFIX + key, 1, probe=True)
    others = [demand for demand in old.learned if demand != wait]
    return replace(old, learned=(*others, wait)).encode_replacement()


def assign(tx: Transaction, holders: Mapping[str, int]) -> None:
    tx.run_each(_ASSIGN, ({"digest": key, "job_id": job_id} for key, job_id in holders.items()))


def forget(tx: Transaction, job_ids: Collection[int]) -> None:
    """Drop the keys of deleted jobs. One that is locked is passing to a new job."""
    keys = tx.column(_HELD_BY_JOBS, ids=job_ids)
    tx.run(_DELETE, ids=tx.column(_LOCK_IF_FREE, ids=keys, job_ids=job_ids))


def _live(tx: Transaction, holders: Mapping[str, int]) -> dict[str, int]:
    live = {}
    rows = tx.committed_rows(_STATES, ids=[job_id for job_id in holders.values() if job_id])
    for job_id, state, kept_until, finished_at, policy, available_at, is_stopping in rows:
        kept = state == State.COMPLETED and kept_until > max(finished_at, tx.now)
        # With no worker running, a job stays pending after it has expired.
        expiry = expiry_of(policy, state, available_at) if state < State.PROCESSING else None
        has_expired = expiry is not None and expiry <= tx.now
        live[job_id] = kept or not (State(state).is_finished or is_stopping or has_expired)
    return {key: job_id for key, job_id in holders.items() if live.get(job_id)}
