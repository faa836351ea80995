"""What the app reports of tracked batches."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum

from msgspec import Struct


class BatchStatus(StrEnum):
    """Whether a tracked batch is still running, or how it ended."""

    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


class BatchRecord(Struct, frozen=True, kw_only=True):
    """A tracked batch, with its members counted by how they stand."""

    id: int
    name: str | None
    status: BatchStatus
    total: int  # the sum of the next four
    pending: int  # waiting or running
    completed: int
    failed: int
    cancelled: int
    progress: int  # the percentage of jobs that have ended, rounded down
    finished: bool
    allows_failures: bool
    created_at: datetime
    finished_at: datetime | None
    _id_kind = "batch"
