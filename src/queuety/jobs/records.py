"""What the app reports."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from queuety.jobs.options import Priority


class JobStatus(StrEnum):
    PENDING = "pending"
    PROCESSING = "processing"
    COMPLETED = "completed"
    BURIED = "buried"
    CANCELLED = "cancelled"


@dataclass(frozen=True, kw_only=True)
class JobError:
    """One failed attempt or, if `hook` is set, an error in that hook."""

    attempt: int
    type: str
    message: str
    traceback: str
    at: datetime
    hook: str | None = None


@dataclass(frozen=True, kw_only=True)
class JobRecord:
    id: int
    handler: str
    payload: Any
    queue: str
    priority: Priority
    status: JobStatus
    attempts: int
    max_attempts: int
    available_at: datetime
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    result: Any
    progress: dict[str, Any] | None
    skipped: bool
    waiting_for: str | None
    errors: list[JobError]
    note: str | None  # why it was cancelled or skipped, or why its result was not stored


@dataclass(frozen=True, kw_only=True)
class LimitRecord:
    """A lock, group, window, budget or throttle that is in use."""

    kind: str
    key: str
    window: float | None
    used: int
    limit: int | None
    waiting: int


@dataclass(frozen=True, kw_only=True)
class QueueRecord:
    name: str
    counts: dict[str, int]
    paused: bool
    served: bool


@dataclass(frozen=True, kw_only=True)
class WorkerRecord:
    id: int
    host: str
    pid: int
    queues: list[str]
    processes: int
    concurrency: int
    started_at: datetime
    seen_at: datetime
    alive: bool
