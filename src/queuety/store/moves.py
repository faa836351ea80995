"""A change of one job's state, decided but not yet made."""

from __future__ import annotations

import msgspec

from queuety.jobs.attempts import Failure
from queuety.store.states import JobRow, State


class Move(msgspec.Struct):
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
    has_failed_hook: bool = False
    spent: int = 0


def when_due(job: JobRow, available_at: float, now: float) -> Move:
    return Move(job, State.DELAYED if available_at > now else State.READY, available_at)
