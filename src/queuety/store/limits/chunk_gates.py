"""The gate at which the jobs of a chunk gather.

It is also their wait group. Only a chunk's first job, its leader, is made ready and applies to the
limits. The others wait here, and are claimed with it.
"""

from __future__ import annotations

from sqlalchemy import select

from queuety.jobs.chunks import terms_of
from queuety.store.db.pipeline import Result
from queuety.store.db.sql import FOREVER, LIMIT
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.limits.waiters import WAITS_HERE
from queuety.store.schema.tables import jobs

MOST_LEADERS = 32  # in one review; claiming them brings the next
MOST_READ = 2000

GATHERED = (
    select(jobs.c.tier, jobs.c.id, jobs.c.state, jobs.c.available_at)
    .where(WAITS_HERE)
    .order_by(jobs.c.tier, jobs.c.id)
    .limit(LIMIT)
    .with_hint(jobs, "FORCE INDEX (queuety_jobs_held)", "mysql")
)


class Gathering:
    """The first jobs at a gate. They are sent for at once, so that gates share a round trip."""

    def __init__(self, tx: Transaction, gate: str, queue: str) -> None:
        self._size, self._wait = terms_of(gate)
        chunks = max(1, min(MOST_LEADERS, MOST_READ // self._size))
        self._first: Result = tx.send_query(
            GATHERED, gate=gate, on_queue=queue, limit=chunks * self._size
        )

    def leaders(self, now: float) -> tuple[list[tuple[int, int]], float]:
        """The places of the leaders to wake, and when the chunk that is not full will be due."""
        places, rows = list[tuple[int, int]](), self._first.rows
        for start in range(0, len(rows), self._size):
            chunk = rows[start : start + self._size]
            due_at = min(available_at for *_, available_at in chunk) + self._wait
            if len(chunk) < self._size and due_at > now:
                return places, due_at
            tier, job_id, state, _ = chunk[0]
            if state == State.HELD:
                places.append((tier, job_id))
        return places, FOREVER
