"""Keeping a debounced job from running once it has a successor."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from queuety.store.db.transaction import Transaction
from queuety.store.jobs import unique
from queuety.store.jobs.debounce import claim_lock
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import LOCK_JOBS, JobRow, State

RETRY_LOCKED_AFTER = 0.25


def successors(tx: Transaction, rows: Iterable[JobRow]) -> dict[int, str]:
    """Those of the jobs that have a successor, each with that job in words."""
    locks = _claim_locks(rows)
    wanted = [key for keys in locks.values() for key in keys]
    return _successors(locks, unique.last_holders(tx, wanted)) if wanted else {}


def cancel_retries(tx: Transaction, changes: Sequence[StateChange]) -> None:
    """Where an attempt would leave such a job pending, have it cancelled instead."""
    again = {
        change.job.id: change
        for change in changes
        if change.job.policy and change.job.state == State.PROCESSING
        if change.state is not None and change.state < State.PROCESSING
    }
    for job_id, successor in successors(tx, (change.job for change in again.values())).items():
        change = again[job_id]
        change.state, change.note = State.CANCELLED, _note(successor)
        change.available_at = change.held_by = change.queue = None


def keep_from_claim(tx: Transaction, job_ids: Sequence[int]) -> list[StateChange]:
    """What becomes of those of a claim's debounced jobs that must not start now.

    This is what makes it certain: a successor may be committed after its twin's attempt has ended.
    """
    locked = tx.send_query(LOCK_JOBS, ids=job_ids)
    tx.send_for_now()
    rows = [JobRow(*row) for row in locked.rows]
    locks = _claim_locks(rows)
    wanted = {key for keys in locks.values() for key in keys}
    holders = unique.lock_if_free(tx, wanted)
    taken = unique.last_holders(tx, wanted - holders.keys())
    replaced, changes = _successors(locks, holders | taken), []
    now = tx.read_clock() if any(job.available_at > tx.now for job in rows) else tx.now
    for job in rows:
        if job.id in replaced:
            changes.append(StateChange(job, State.CANCELLED, note=_note(replaced[job.id])))
        elif job.available_at > now:  # its wait began again while it was at a gate
            changes.append(StateChange(job, State.DELAYED, job.available_at))
        elif not taken.keys().isdisjoint(locks[job.id]):
            changes.append(StateChange(job, State.DELAYED, now + RETRY_LOCKED_AFTER))
    return changes


def _claim_locks(rows: Iterable[JobRow]) -> dict[int, list[str]]:
    return {
        job.id: list(map(claim_lock, debounce.keys))
        for job in rows
        if (debounce := job.options.debounce)
    }


def _successors(locks: Mapping[int, list[str]], holders: Mapping[str, int]) -> dict[int, str]:
    """A key is deleted with its holder, so a job whose key is gone had a successor."""
    return {
        job_id: f"job {holders[key]}" if key in holders else "a job that has since been deleted"
        for job_id, keys in locks.items()
        for key in keys
        if holders.get(key) != job_id
    }


def _note(successor: str) -> str:
    return f"superseded by {successor}"
