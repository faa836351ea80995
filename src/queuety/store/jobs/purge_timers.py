"""A timer for each finished job with `keep_for`, so that it is found among jobs kept for longer.

Its sort key cannot serve, since that of a completed job also says how long its unique key is taken.
The job's own row says how long it is kept. A timer only says when to look.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import select

from queuety.store.db.sql import LIMIT, NOW, Upsert, delete_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import State
from queuety.store.schema.tables import purge_timers as timers

_SET = Upsert(timers, "due_at")
_CLEAR = delete_rows(timers)
_DUE = select(timers.c.job_id).where(timers.c.due_at <= NOW).order_by(timers.c.due_at).limit(LIMIT)


def due(tx: Transaction, most: int) -> list[int]:
    return tx.column(_DUE, limit=most)


def start(tx: Transaction, due_at: Mapping[int, float]) -> None:
    """For jobs that this transaction has locked."""
    if due_at:
        rows = [{"job_id": job_id, "due_at": at} for job_id, at in sorted(due_at.items())]
        tx.store.dialect.insert_rows(tx, _SET, rows)


def follow(tx: Transaction, changes: Sequence[StateChange]) -> None:
    """Keep the timers in step with the jobs. That of a retried job is dropped when it is due."""
    due_at, deleted = {}, []
    for change in changes:
        if change.job.policy and (keep_for := change.job.options.keep_for):
            if change.state is None:
                deleted.append(change.job.id)
            elif change.state.is_finished and change.state is not State.BURIED:
                due_at[change.job.id] = tx.now + keep_for
    start(tx, due_at)
    if deleted:
        clear(tx, deleted)


def clear(tx: Transaction, job_ids: Collection[int]) -> None:
    tx.send(_CLEAR, ids=job_ids)
