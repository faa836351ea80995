"""A fast, durable job queue that lives in the database you already have."""

from importlib import import_module
from typing import TYPE_CHECKING

from queuety.app import Queuety
from queuety.config.backoff import Backoff
from queuety.dispatch.chain import Chain
from queuety.dispatch.function import job
from queuety.dispatch.handle import JobHandle
from queuety.dispatch.pending import PendingJob
from queuety.errors import (
    BatchNotFound,
    Bury,
    ConfigurationError,
    CostExceedsBudget,
    DatabaseError,
    DatabaseUnavailable,
    Defer,
    ExceptionsThrottled,
    JobFailed,
    JobInterrupted,
    JobNotFound,
    JobStateError,
    JobTimeout,
    LimitReached,
    LockHeld,
    OptionError,
    PayloadError,
    QueuetyError,
    RateLimitExceeded,
    RecordedError,
    ResultNotStored,
    ResultTimeout,
    RunCancelled,
    ScheduleNotFound,
    SchemaError,
    StepFailed,
    UnknownHandler,
    WorkerLost,
    WorkflowFailed,
    WorkflowNotFound,
    WorkflowStateError,
)
from queuety.events.listeners import JobEvent
from queuety.jobs.context import CurrentJob, current_job
from queuety.jobs.handlers import HandlerCall
from queuety.jobs.job import Job
from queuety.jobs.options import Priority
from queuety.jobs.records import (
    Activity,
    BuriedGroup,
    HandlerMetrics,
    JobError,
    JobPage,
    JobRecord,
    JobStatus,
    JobSummary,
    LimitRecord,
    QueueRecord,
    Relatives,
    WorkerRecord,
)
from queuety.jobs.retries import Retry
from queuety.jobs.streams import StreamItem
from queuety.jobs.tags import tagged
from queuety.serialization.secret_types import Secret

if TYPE_CHECKING:
    from queuety.app.limiter import Limiter
    from queuety.batches.builder import PendingBatch
    from queuety.batches.handle import BatchHandle, current_batch
    from queuety.batches.records import BatchRecord, BatchStatus
    from queuety.events.run_events import RunEvent
    from queuety.schedules.records import ScheduleRecord
    from queuety.workflows.definition.builder import Workflow
    from queuety.workflows.durable.function import durable
    from queuety.workflows.durable.run import Run, Signal
    from queuety.workflows.handle import WorkflowHandle, current_workflow
    from queuety.workflows.records import (
        BudgetUsage,
        WorkflowEvent,
        WorkflowRecord,
        WorkflowStatus,
        WorkflowStep,
        WorkflowSummary,
    )

__all__ = [
    "Activity",
    "Backoff",
    "BatchHandle",
    "BatchNotFound",
    "BatchRecord",
    "BatchStatus",
    "BudgetUsage",
    "BuriedGroup",
    "Bury",
    "Chain",
    "ConfigurationError",
    "CostExceedsBudget",
    "CurrentJob",
    "DatabaseError",
    "DatabaseUnavailable",
    "Defer",
    "ExceptionsThrottled",
    "HandlerCall",
    "HandlerMetrics",
    "Job",
    "JobError",
    "JobEvent",
    "JobFailed",
    "JobHandle",
    "JobInterrupted",
    "JobNotFound",
    "JobPage",
    "JobRecord",
    "JobStateError",
    "JobStatus",
    "JobSummary",
    "JobTimeout",
    "LimitReached",
    "LimitRecord",
    "Limiter",
    "LockHeld",
    "OptionError",
    "PayloadError",
    "PendingBatch",
    "PendingJob",
    "Priority",
    "QueueRecord",
    "Queuety",
    "QueuetyError",
    "RateLimitExceeded",
    "RecordedError",
    "Relatives",
    "ResultNotStored",
    "ResultTimeout",
    "Retry",
    "Run",
    "RunCancelled",
    "RunEvent",
    "ScheduleNotFound",
    "ScheduleRecord",
    "SchemaError",
    "Secret",
    "Signal",
    "StepFailed",
    "StreamItem",
    "UnknownHandler",
    "WorkerLost",
    "WorkerRecord",
    "Workflow",
    "WorkflowEvent",
    "WorkflowFailed",
    "WorkflowHandle",
    "WorkflowNotFound",
    "WorkflowRecord",
    "WorkflowStateError",
    "WorkflowStatus",
    "WorkflowStep",
    "WorkflowSummary",
    "current_batch",
    "current_job",
    "current_workflow",
    "durable",
    "job",
    "tagged",
]

# Each is imported when first asked for, so that a program pays only for the features that it uses.
_LAZY_NAMES = {
    "app.limiter": ("Limiter",),
    "batches.builder": ("PendingBatch",),
    "batches.handle": ("BatchHandle", "current_batch"),
    "batches.records": ("BatchRecord", "BatchStatus"),
    "events.run_events": ("RunEvent",),
    "schedules.records": ("ScheduleRecord",),
    "workflows.definition.builder": ("Workflow",),
    "workflows.durable.function": ("durable",),
    "workflows.durable.run": ("Run", "Signal"),
    "workflows.handle": ("WorkflowHandle", "current_workflow"),
    "workflows.records": (
        "BudgetUsage",
        "WorkflowEvent",
        "WorkflowRecord",
        "WorkflowStatus",
        "WorkflowStep",
        "WorkflowSummary",
    ),
}

if not TYPE_CHECKING:  # or a checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        for module, names in _LAZY_NAMES.items():
            if name in names:
                globals()[name] = value = getattr(import_module(f"queuety.{module}"), name)
                return value
        raise AttributeError(f"module 'queuety' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
