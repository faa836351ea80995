"""What the app reports. As dataclasses, the records would be a fifth of our import time."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum
from typing import Any

from msgspec import Struct

from queuety.jobs.options import Priority


class JobStatus(StrEnum):
    """Where a job stands. A pending one may be due, delayed, or waiting for a job or a limit."""

    PENDING = "pending"
    PROCESSING = "processing"
    COMPLETED = "completed"
    BURIED = "buried"
    CANCELLED = "cancelled"


class JobError(Struct, frozen=True, kw_only=True):
    """One failed attempt or, if `hook` is set, an error in that hook."""

    attempt: int
    type: str
    message: str
    traceback: str
    at: datetime
    hook: str | None = None


class JobRecord(Struct, frozen=True, kw_only=True):
    """All that is known of one job."""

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
    tags: dict[str, str | int] = {}
    expires_at: datetime | None = None  # None too while a duration waits for the job's parents
    keep_for: float | None = None  # seconds, in place of `retention_days`
    _id_kind = "job"


class JobSummary(Struct, frozen=True, kw_only=True):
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
    _id_kind = "job"


class JobPage(Struct, frozen=True):
    """One page of `app.browse`."""

    jobs: list[JobSummary]
    cursor: str | None  # where to go on from, or None at the end


class Relatives(Struct, frozen=True):
    """The jobs that one job runs after, and those that run after it."""

    parents: list[JobSummary]  # the jobs that it runs after
    children: list[JobSummary]


class BuriedGroup(Struct, frozen=True, kw_only=True):
    """Buried jobs with the same handler, whose last errors have the same type."""

    handler: str
    error: str
    count: int
    message: str  # the start of the latest one's
    job_ids: list[int]  # the latest few, latest first
    buried_at: datetime  # of the latest


class HandlerMetrics(Struct, frozen=True, kw_only=True):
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


class Activity(Struct, frozen=True, kw_only=True):
    """The attempts that ended in the minute that starts `at`."""

    at: datetime
    completed: int
    failed: int
    mean_wait: float | None


class LimitRecord(Struct, frozen=True, kw_only=True):
    """A hold, lock, group, window, budget or throttle that is in use."""

    kind: str
    key: str
    window: float | None
    used: int
    limit: int | None
    waiting: int
    until: datetime | None = None  # when a hold ends


class QueueRecord(Struct, frozen=True, kw_only=True):
    """A queue, with its jobs counted by status."""

    name: str
    counts: dict[str, int]
    due: int  # pending jobs that wait for nothing but a worker, or for the queue to be resumed
    oldest_due_at: datetime | None
    oldest_due_seconds: float | None  # its age, by the database's clock
    paused: bool
    served: bool


class WorkerRecord(Struct, frozen=True, kw_only=True):
    """A registered worker, as of its last heartbeat."""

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
    release: str = "0.1.0"  # of Queuety; that one recorded none
    _id_kind = "worker"
