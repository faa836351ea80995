"""The stored states of a job, and the row as transitions see it.

The jobs of one state and queue are ordered by `sort_key` and then id. The key is the due
time of a delayed job, the time from which retention counts for a finished one, and else the tier,
plus a fraction if the job has a fair key (see `fairness/lanes.py`).
"""

from __future__ import annotations

from enum import IntEnum

import msgspec

from queuety.jobs.options import Priority
from queuety.jobs.policy import Policy, decode_policy
from queuety.jobs.records import JobStatus
from queuety.store.db.sql import lock_rows, select_rows
from queuety.store.schema.tables import jobs

# `held_by` of a job that waits for its turn in a sequence. Release 0.1.0 cannot list a held job
# whose `held_by` is null.
NO_GATE = ""


class State(IntEnum):
    READY = 0
    DELAYED = 1
    WAITING = 2  # for other jobs
    HELD = 3  # by a gate
    PROCESSING = 4
    COMPLETED = 5
    SKIPPED = 6
    CANCELLED = 7
    BURIED = 8

    @property
    def status(self) -> JobStatus:
        if self < State.PROCESSING:
            return JobStatus.PENDING
        return JobStatus.COMPLETED if self is State.SKIPPED else JobStatus[self.name]

    @property
    def is_finished(self) -> bool:
        return self > State.PROCESSING


PURGEABLE = (State.COMPLETED, State.SKIPPED, State.CANCELLED)
HOOK_TIER = -1


def tier_of(priority: int) -> int:
    return Priority.URGENT - priority


class JobRow(msgspec.Struct, gc=False):
    id: int
    state: int
    queue: str
    tier: int
    handler: str
    attempts: int
    max_attempts: int
    watched: int
    available_at: float
    claim: int | None
    held_by: str | None
    owner: str | None
    branch_token: str | None
    policy: str | None

    @property
    def options(self) -> Policy:
        return decode_policy(self.policy)


ROW_COLUMNS = [jobs.c[name] for name in JobRow.__struct_fields__]
READ_JOBS = select_rows(jobs, *ROW_COLUMNS)
LOCK_JOBS = lock_rows(jobs, *ROW_COLUMNS)
LOCK_FREE_JOBS = lock_rows(jobs, *ROW_COLUMNS, skip_locked=True)
