"""A change of one job's state, decided but not yet made."""

from __future__ import annotations

import msgspec

from queuety.jobs.attempts import Failure
from queuety.store.jobs.states import JobRow, State


class StateChange(msgspec.Struct):
    job: JobRow  # as it was, and locked
    state: State | None  # None deletes it
    available_at: float | None = None
    started: bool = True  # False gives back what the claim took from rate limits
    refund: bool = False  # the attempt that the claim counted is not spent
    failure: Failure | None = None
    result: str | None = None
    note: str | None = None
    held_by: str | None = None
    policy: str | None = None
    max_attempts: int | None = None
    payload: str | None = None  # replaces its own
    has_failed_hook: bool = False
    has_expired: bool = False
    spent: int = 0
    queue: str | None = None  # moves it to this queue
    tier: int | None = None  # and to this priority
    wake_at: float | None = None  # for a delay that leaves `available_at` as it is

    @property
    def new_tier(self) -> int:
        return self.job.tier if self.tier is None else self.tier


def when_due(job: JobRow, available_at: float, now: float) -> StateChange:
    return StateChange(job, State.DELAYED if available_at > now else State.READY, available_at)
