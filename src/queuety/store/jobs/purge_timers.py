"""A timer for each finished job with `keep_for`, so that it is found among jobs kept for longer.

Its sort key cannot serve, since that of a completed job also says how long its unique key is taken.
The job's own row says how long it is kept. A timer only says when to look.
"""

from __future__ import annotations

from collections.abc import Sequence

from queuety.store.db.transaction import Transaction
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import State
from queuety.store.jobs.timers import Timers
from queuety.store.schema.tables import purge_timers

TIMERS = Timers(purge_timers)


def follow(tx: Transaction, changes: Sequence[StateChange]) -> None:
    """Keep the timers in step with the jobs. A retried job loses its own, so no purge locks it."""
    due_at: dict[int, float | None] = {}
    for change in changes:
        if change.job.policy and (keep_for := change.job.options.keep_for):
            if change.state is None or change.job.state > State.PROCESSING > change.state:
                due_at[change.job.id] = None
            elif change.state.is_finished and change.state is not State.BURIED:
                due_at[change.job.id] = tx.now + keep_for
    TIMERS.reset(tx, due_at)
