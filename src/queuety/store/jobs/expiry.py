"""Ending the pending jobs whose time to start has run out."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime

from queuety.jobs.attempts import Failure
from queuety.jobs.policy import decode_policy
from queuety.store.db.sql import select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import expiry_timers, newer_jobs
from queuety.store.jobs.candidates import Candidate
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import LOCK_FREE_JOBS, LOCK_JOBS, JobRow, State
from queuety.store.jobs.transition import apply
from queuety.store.schema.tables import jobs

SLICE = 1000
LEAVE_TO_NEWER_WORKER_FOR = 5.0

_EXISTING = select_rows(jobs, jobs.c.id)


def seconds_left(tx: Transaction, candidates: Sequence[Candidate]) -> dict[int, float]:
    """By id, for those of a claim's jobs that have an expiry."""
    left, now = {}, None
    for job in candidates:
        if job.policy:
            policy = decode_policy(job.policy)
            if policy.expires_after is not None:
                left[job.id] = policy.expires_after - job.waited
            elif policy.expires_at is not None:
                now = now or tx.read_clock()  # `tx.now` may be from before a wait for a lock
                left[job.id] = policy.expires_at - now
    return left


def expire_overdue(tx: Transaction, left: Mapping[int, float]) -> bool:
    """End the jobs of a claim that have no time `left`. Gives whether there were any."""
    if overdue := [job_id for job_id, seconds in left.items() if seconds <= 0]:
        tx.now = tx.read_clock()  # or they could seem to have ended before they expired
        _expire(tx, [JobRow(*row) for row in tx.rows(LOCK_JOBS, ids=overdue)])
    return bool(overdue)


def sweep(tx: Transaction) -> bool:
    """See to a slice of the timers that are due. False if all their jobs were locked."""
    due = expiry_timers.TIMERS.due(tx, SLICE)
    existing, free = tx.send_query(_EXISTING, ids=due), tx.send_query(LOCK_FREE_JOBS, ids=due)
    gone = set(due) - {job_id for (job_id,) in existing.rows}  # 0.1.0 deletes no timer
    next_look: dict[int, float | None] = dict.fromkeys(gone)
    overdue = []
    for job in (JobRow(*row) for row in free.rows):
        expiry = _expiry_of(job) if job.state < State.PROCESSING else None
        if expiry is None or expiry > tx.now:
            next_look[job.id] = expiry
        elif newer_jobs.unknown_part(tx, job.policy, job.owner):
            next_look[job.id] = tx.now + LEAVE_TO_NEWER_WORKER_FOR
        else:
            overdue.append(job)
    expiry_timers.TIMERS.reset(tx, next_look)
    _expire(tx, overdue)
    return bool(next_look or overdue)


def _expiry_of(job: JobRow) -> float | None:
    return expiry_timers.expiry_of(job.policy, job.state, job.available_at)


def _expire(tx: Transaction, overdue: Collection[JobRow]) -> None:
    apply(tx, [_ending(job) for job in overdue])


def _ending(job: JobRow) -> StateChange:
    """One that has failed an attempt is buried, since its failure hooks are owed."""
    note = (
        f"it expired at {datetime.fromtimestamp(_expiry_of(job) or 0, UTC):%Y-%m-%d %H:%M:%S} UTC"
    )
    if not job.attempts:
        return StateChange(job, State.CANCELLED, note=note)
    failure = Failure("JobExpired", f"{note}, before its next attempt")
    return StateChange(job, State.BURIED, note=note, failure=failure, has_expired=True)
