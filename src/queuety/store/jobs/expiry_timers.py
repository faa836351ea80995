"""A timer for each pending job that will expire, so that it is found in any state and queue.

The job's own row says when it expires. A timer only says when to look, and is written by whoever
has that row locked. A claim deletes it, so a job that completes takes the fast path all the same.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec.structs import replace
from sqlalchemy import func, select

from queuety.jobs.policy import decode_policy
from queuety.store.db.dialects.base import NewRow
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import State
from queuety.store.jobs.timers import Timers
from queuety.store.schema.tables import expiry_timers as timers

EARLIEST = select(func.min(timers.c.due_at)).scalar_subquery()
TIMERS = Timers(timers)


def expiry_of(policy: str | None, state: int, available_at: float) -> float | None:
    return decode_policy(policy).expiry(None if state == State.WAITING else available_at)


def start(tx: Transaction, written: Iterable[tuple[int, NewRow]]) -> None:
    """For jobs that have just been written, each with its id."""
    due_at = {
        job_id: expiry
        for job_id, row in written
        if row.policy and (expiry := expiry_of(row.policy, row.state, row.available_at)) is not None
    }
    TIMERS.reset(tx, due_at)


def follow(tx: Transaction, changes: Sequence[StateChange]) -> None:
    """Keep the timers in step with changes that are about to be written, and amend the policies."""
    due_at = {}
    for change in changes:
        text = change.policy or change.job.policy
        if text and decode_policy(text).has_expiry:
            due_at[change.job.id] = _expiry_after(change, text, tx.now)
    TIMERS.reset(tx, due_at)


def _expiry_after(change: StateChange, text: str, now: float) -> float | None:
    job, policy = change.job, decode_policy(text)
    if change.state is None or change.state.is_finished:
        return None
    if State(job.state).is_finished:  # retried by hand
        change.policy = replace(policy, expires_after=None, expires_at=None).encode_replacement()
        return None
    if change.available_at is None:
        return expiry_of(text, change.state, job.available_at)
    if job.state == State.WAITING or job.available_at > now:  # it has not been due yet
        return expiry_of(text, change.state, change.available_at)
    # The time that the duration counts from is about to be overwritten.
    expiry = policy.expiry(job.available_at)
    change.policy = replace(policy, expires_after=None, expires_at=expiry).encode()
    return expiry
