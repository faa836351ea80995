"""A job's record as a `django.tasks` result."""

from __future__ import annotations

import builtins
import re
from datetime import datetime
from typing import Any

from django.tasks import Task, TaskResult, TaskResultStatus
from django.tasks.base import TaskError

from queuety import JobError, JobRecord, JobStatus, errors

WORKER = "queuety"  # Django counts attempts by their workers, which we do not keep

_STATUSES = {
    JobStatus.PENDING: TaskResultStatus.READY,
    JobStatus.PROCESSING: TaskResultStatus.RUNNING,
    JobStatus.COMPLETED: TaskResultStatus.SUCCESSFUL,
    JobStatus.BURIED: TaskResultStatus.FAILED,
    JobStatus.CANCELLED: TaskResultStatus.FAILED,
}


def result_of(task: Task, job: JobRecord) -> TaskResult:
    run_after = job.payload.get("run_after")
    task = task.using(
        priority=job.payload.get("priority"),
        queue_name=job.queue,
        run_after=run_after and datetime.fromisoformat(run_after),
        backend=job.payload.get("backend"),
    )
    result = TaskResult(
        task=task,
        id=str(job.id),
        status=TaskResultStatus.FAILED if job.skipped else _STATUSES[job.status],
        enqueued_at=job.created_at,
        started_at=job.started_at,
        last_attempted_at=job.started_at,
        finished_at=job.finished_at,
        args=job.payload.get("args", []),
        kwargs=job.payload.get("kwargs", {}),
        backend=task.backend,
        errors=[_task_error(error) for error in job.errors if not error.hook],
        worker_ids=[WORKER] * job.attempts,
    )
    return amend(result, _return_value=job.result)


def amend(result: TaskResult, **fields: Any) -> TaskResult:
    """Results are frozen. Django's own backends change them in just this way."""
    for name, value in fields.items():
        object.__setattr__(result, name, value)
    return result


def _task_error(error: JobError) -> TaskError:
    """The record has the class's bare name, and its traceback has the module too."""
    if paths := re.findall(rf"(?m)^([\w.]+\.{re.escape(error.type)})(?::|$)", error.traceback):
        path = paths[-1]
    elif hasattr(builtins, error.type):
        path = f"builtins.{error.type}"
    else:
        path = f"queuety.errors.{error.type if hasattr(errors, error.type) else 'RecordedError'}"
    return TaskError(
        exception_class_path=path, traceback=error.traceback or f"{error.type}: {error.message}"
    )
