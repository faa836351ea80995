"""From a task's id to its job, and from that to Celery's state and result."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from queuety import (
    JobNotFound,
    JobRecord,
    JobStatus,
    Queuety,
    ResultNotStored,
    WorkflowRecord,
    WorkflowStatus,
)
from queuety.celery import exceptions, states
from queuety.celery.runtime import ids, values
from queuety.celery.runtime.current import Context

IGNORED_RESULT = {"$type": "ignored"}  # which no value is encoded as

_COMPARED = 500  # characters of an error, since a run cuts a long one short

_OUR_ERRORS: dict[str, type[Exception]] = {
    "JobTimeout": exceptions.TimeLimitExceeded,
    "WorkerLost": exceptions.WorkerLostError,
    "UnknownHandler": exceptions.NotRegistered,
    "JobExpired": exceptions.TaskRevokedError,
}


class Outcome(NamedTuple):
    state: str
    value: Any = None
    traceback: str | None = None


def request_of(job_id: int, name: str, payload: Mapping[str, Any]) -> Context:
    given = values.decode(payload.get("request", {}))
    task_id = given.get("id") or ids.join(given.get("prefix", ids.SCHEDULED), job_id)
    return Context(
        id=task_id,
        correlation_id=task_id,
        task=name,
        args=values.decode(payload.get("args", [])),
        kwargs=values.decode(payload.get("kwargs", {})),
        retries=given.get("retries", 0),
        headers=given.get("headers"),
        parent_id=given.get("parent_id"),
        root_id=given.get("root_id") or task_id,
        group=given.get("group"),
        eta=given.get("eta"),
        expires=given.get("expires"),
        called_directly=False,
    )


def find_job(queue: Queuety, task_id: str) -> JobRecord | None:
    if (parts := ids.split(task_id)) and parts[1]:
        with suppress(JobNotFound):
            job = queue.job(parts[1])
            if has_id(job, task_id):
                return job
    return _tagged(queue, ids.ID_TAG, task_id)


def has_id(job: JobRecord, task_id: str) -> bool:
    return is_task(job.payload) and request_of(job.id, job.handler, job.payload).id == task_id


def is_task(payload: Any) -> bool:
    return isinstance(payload, dict) and payload.keys() == {"args", "kwargs", "request"}


def find_run(queue: Queuety, prefix: str, task_id: str) -> int | None:
    job = _tagged(queue, ids.CANVAS_TAG, prefix) or _tagged(queue, ids.LAST_TAG, task_id)
    return job.workflow_id if job else None


def outcome_of(queue: Queuety, job: JobRecord) -> Outcome:
    progress = job.progress or {}
    if job.status is JobStatus.CANCELLED:
        return Outcome(states.REVOKED, exceptions.TaskRevokedError(job.note or "revoked"))
    if job.status is JobStatus.BURIED:
        failure = _last_error(job, states.FAILURE)
        is_expired = isinstance(failure.value, exceptions.TaskRevokedError)
        return failure._replace(state=states.REVOKED) if is_expired else failure
    if job.status is JobStatus.COMPLETED and (result := _result(queue, job)) != IGNORED_RESULT:
        if job.note and not job.skipped:
            return Outcome(states.FAILURE, ResultNotStored(f"the task succeeded, but {job.note}"))
        return Outcome(states.SUCCESS, values.decode(result))
    if progress.get("state"):
        return Outcome(progress["state"], values.decode(progress.get("meta")))
    is_retrying = "error" in progress and job.errors and job.status is not JobStatus.COMPLETED
    return _last_error(job, states.RETRY) if is_retrying else Outcome(states.PENDING)


def outcome_of_unsent(queue: Queuety, run_id: int) -> Outcome:
    """For a task of a canvas that has no job: it shares the fate of what came before it."""
    run = queue.workflow_status(run_id)
    if run.status is WorkflowStatus.CANCELLED:
        return Outcome(states.REVOKED, exceptions.TaskRevokedError("revoked"))
    if run.status is not WorkflowStatus.FAILED:
        return Outcome(states.PENDING)
    if (job := _job_that_failed(queue, run)) is None:
        return Outcome(states.FAILURE, exceptions.TaskError(run.error))
    cause, request = outcome_of(queue, job), request_of(job.id, job.handler, job.payload)
    if request.group is None:
        return cause
    error = exceptions.ChordError(f"Dependency {request.id} raised {cause.value!r}")
    return Outcome(states.FAILURE, error, cause.traceback)


def _job_that_failed(queue: Queuety, run: WorkflowRecord) -> JobRecord | None:
    """The one whose error is the run's. Callbacks and errbacks may have failed too."""
    for step in run.steps:
        error = f"step {step.name!r}: {step.error}"
        if step.job_id and error[:_COMPARED] == (run.error or "")[:_COMPARED]:
            with suppress(JobNotFound):
                return queue.job(step.job_id)
    return None


def _tagged(queue: Queuety, tag: str, value: str) -> JobRecord | None:
    with suppress(ValueError):  # no tag can be that, so no task has it
        return next(iter(queue.jobs(tags={tag: value}, limit=1)), None)
    return None


def _result(queue: Queuety, job: JobRecord) -> Any:
    if job.workflow_id is None:
        return job.result
    steps = queue.workflow_status(job.workflow_id).steps
    return next((step.result for step in steps if step.job_id == job.id), None)


def _last_error(job: JobRecord, state: str) -> Outcome:
    last = next((error for error in reversed(job.errors) if not error.hook), None)
    if last is None:
        return Outcome(state, exceptions.TaskError(job.note))
    kept = (job.progress or {}).get("error")
    if kept and kept["name"].rpartition(".")[2] == last.type:
        error = values.decode_error(**kept)
    elif last.type in _OUR_ERRORS:
        error = _OUR_ERRORS[last.type](last.message)
    else:
        error = values.decode_error("builtins", last.type, [last.message])
    return Outcome(state, error, last.traceback or None)
