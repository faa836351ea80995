"""What the app reports."""

from __future__ import annotations

from dataclasses import dataclass, field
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
    worker_id: int | None = None  # the worker that holds it now
    batch_id: int | None = None
    workflow_id: int | None = None


@dataclass(frozen=True, kw_only=True)
class JobSummary:
    """A job without its payload, result and errors, which may be large."""

    id: int
    handler: str
    preview: str  # the start of the payload, as JSON
    queue: str
    priority: Priority
    status: JobStatus
    attempts: int
    max_attempts: int
    available_at: datetime
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    progress: dict[str, Any] | None
    skipped: bool
    waiting_for: str | None


@dataclass(frozen=True)
class JobPage:
    jobs: list[JobSummary]
    cursor: str | None  # where to go on from, or None at the end


@dataclass(frozen=True)
class Relatives:
    parents: list[JobSummary]  # the jobs that it runs after
    children: list[JobSummary]


@dataclass(frozen=True, kw_only=True)
class BuriedGroup:
    """Buried jobs with the same handler, whose last errors have the same type."""

    handler: str
    error: str
    count: int
    message: str  # the start of the latest one's
    job_ids: list[int]  # the latest few, latest first
    buried_at: datetime  # of the latest


@dataclass(frozen=True, kw_only=True)
class HandlerMetrics:
    """One handler's attempts that completed or failed. Times are in seconds."""

    handler: str
    count: int
    failed: int
    failure_rate: float  # from 0 to 1
    median: float
    p95: float
    slowest: float
    total_seconds: float
    mean_wait: float  # from being due to being claimed


@dataclass(frozen=True, kw_only=True)
class Activity:
    """The attempts that ended in the minute that starts `at`."""

    at: datetime
    completed: int
    failed: int
    mean_wait: float | None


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
    due: int  # pending jobs that wait for nothing but a worker, or for the queue to be resumed
    oldest_due_at: datetime | None
    oldest_due_seconds: float | None = field(compare=False)  # its age, by the database's clock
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
    holding: int  # jobs that it is running, or has claimed to run next
    jobs: list[JobSummary]  # the first few of them
