"""A fast, durable job queue that lives in the database you already have."""

from queuety.app import Queuety
from queuety.batches.builder import PendingBatch
from queuety.batches.handle import BatchHandle, current_batch
from queuety.batches.records import BatchRecord, BatchStatus
from queuety.context import CurrentJob, current_job
from queuety.dispatch.chain import Chain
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
    ScheduleNotFound,
    SchemaError,
    UnknownHandler,
    WorkerLost,
    WorkflowNotFound,
    WorkflowStateError,
)
from queuety.events import JobEvent
from queuety.jobs.backoff import Backoff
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
from queuety.limiter import Limiter
from queuety.schedules.records import ScheduleRecord
from queuety.workflows.builder import Workflow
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
    "ScheduleNotFound",
    "ScheduleRecord",
    "SchemaError",
    "UnknownHandler",
    "WorkerLost",
    "WorkerRecord",
    "Workflow",
    "WorkflowEvent",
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
]
