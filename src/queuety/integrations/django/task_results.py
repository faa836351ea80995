"""A job's record as a `django.tasks` result."""

from __future__ import annotations

import builtins
import re
from datetime import datetime
from typing import Any

from django.conf import settings
from django.tasks import Task, TaskResult, TaskResultStatus
from django.tasks.base import TaskError
from django.utils import timezone

from queuety import JobError, JobRecord, JobStatus, errors
from queuety.jobs.names import import_name

WORKER = "queuety"  # Django counts attempts by their workers, which we do not keep

_STATUSES = {
    JobStatus.PENDING: TaskResultStatus.READY,
    JobStatus.PROCESSING: TaskResultStatus.RUNNING,
    JobStatus.COMPLETED: TaskResultStatus.SUCCESSFUL,
    JobStatus.BURIED: TaskResultStatus.FAILED,
    JobStatus.CANCELLED: TaskResultStatus.FAILED,
}


def new_result(
    task: Task, job_id: int, payload: dict[str, Any], queue: str, created_at: datetime
) -> TaskResult:
    """The result of a task that has not started."""
    run_after, enqueued_at = payload.get("run_after"), payload.get("enqueued_at")
    task = task.using(
        priority=payload.get("priority"),
        queue_name=queue,
        run_after=run_after and datetime.fromisoformat(run_after),
        backend=payload.get("backend"),
    )
    return TaskResult(
        task=task,
        id=str(job_id),
        status=TaskResultStatus.READY,
        enqueued_at=django_time(datetime.fromisoformat(enqueued_at) if enqueued_at else created_at),
        started_at=None,
        last_attempted_at=None,
        finished_at=None,
        args=payload.get("args", []),
        kwargs=payload.get("kwargs", {}),
        backend=task.backend,
        errors=[],
        worker_ids=[],
    )


def result_of(task: Task, job: JobRecord) -> TaskResult:
    """The result of a task, as far as its job has got."""
    result = new_result(task, job.id, job.payload, job.queue, job.created_at)
    # These are by the database's clock, which may be behind that of whoever enqueued the task.
    started_at, finished_at = (
        moment and max(django_time(moment), result.enqueued_at)
        for moment in (job.started_at, job.finished_at)
    )
    amend(
        result,
        status=TaskResultStatus.FAILED if job.skipped else _STATUSES[job.status],
        started_at=started_at,
        last_attempted_at=started_at,
        finished_at=finished_at,
        errors=[_task_error(error) for error in job.errors if not error.hook],
        worker_ids=[WORKER] * job.attempts,
        _return_value=job.result,
    )
    if result.status == TaskResultStatus.SUCCESSFUL and job.note:
        return without_value(result, job.note)
    return result


def without_value(result: TaskResult, note: str) -> TaskResult:
    """Mark a task as failed, because what it returned could not be stored."""
    path = import_name(errors.ResultNotStored)
    error = TaskError(exception_class_path=path, traceback=f"{path}: {note}")
    return amend(result, status=TaskResultStatus.FAILED, errors=[*result.errors, error])


def django_time(moment: datetime) -> datetime:
    """A time as `timezone.now()` gives them: naive and local, unless `USE_TZ` is set."""
    if settings.USE_TZ:
        return moment
    return moment.astimezone(timezone.get_default_timezone()).replace(tzinfo=None)


def amend(result: TaskResult, **fields: Any) -> TaskResult:
    """Results are frozen. Django's own backends change them in just this way."""
    for name, value in fields.items():
        object.__setattr__(result, name, value)
    return result


def _task_error(error: JobError) -> TaskError:
    return TaskError(
        exception_class_path=_class_path(error),
        traceback=error.traceback or f"{error.type}: {error.message}",
    )


def _class_path(error: JobError) -> str:
    """The record has the class's bare name, and its traceback has the module too.

    Causes come before the error, a group's members are indented further, and a message may quote
    another traceback. So the line to find is the last at the margin that has this message.
    """
    name = rf"(?m)^(?:  \| )?((?:[\w.<>]+\.)?{re.escape(error.type)})"
    opening = re.escape(error.message.partition("\n")[0][:100])
    for ending in (f": {opening}" if opening else "$", "(?::|$)"):  # a group's message is longer
        if paths := re.findall(name + ending, error.traceback):
            if "." in paths[-1]:
                return str(paths[-1])
            break
    if hasattr(builtins, error.type):
        return f"builtins.{error.type}"
    return f"queuety.errors.{error.type if hasattr(errors, error.type) else 'RecordedError'}"
