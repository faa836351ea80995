"""A backend for Django 6's `django.tasks`. A task is a job, named by the path of its function."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from inspect import iscoroutinefunction
from typing import Any

from asgiref.sync import sync_to_async
from django.core.exceptions import ImproperlyConfigured
from django.tasks import Task, TaskContext, TaskResult, TaskResultStatus
from django.tasks.backends.base import BaseTaskBackend
from django.tasks.exceptions import TaskResultDoesNotExist
from django.tasks.signals import task_enqueued, task_finished, task_started
from django.utils.json import normalize_json

from queuety import JobNotFound, JobRecord, OptionError, Priority, UnknownHandler, current_job
from queuety.dispatch.drafting import draft
from queuety.integrations.django import app
from queuety.integrations.django.task_results import amend, result_of
from queuety.jobs.catching import catch_name
from queuety.jobs.names import load
from queuety.jobs.options import check_options

__all__ = ["QueuetyBackend"]


class QueuetyBackend(BaseTaskBackend):
    supports_defer = True
    supports_async_task = True
    supports_get_result = True
    supports_priority = True

    def __init__(self, alias: str, params: dict[str, Any]) -> None:
        super().__init__(alias, params)
        given = {"max_attempts": 1} | {name.lower(): value for name, value in self.options.items()}
        try:
            self._job_options = check_options(given, declared_by=f"TASKS[{alias!r}]['OPTIONS']")
        except OptionError as error:
            raise ImproperlyConfigured(str(error)) from None

    def enqueue(self, task: Task, args: Sequence[Any], kwargs: Mapping[str, Any]) -> TaskResult:
        self.validate_task(task)
        register(task)
        payload = {
            "args": normalize_json(args),
            "kwargs": normalize_json(kwargs),
            "priority": task.priority,
            "run_after": task.run_after and task.run_after.isoformat(),
            "backend": self.alias,
        }
        own = {
            "queue": task.queue_name,
            "priority": _priority(task.priority),
            "delay": task.run_after and task.run_after.astimezone(UTC),
        }
        options = {**self._job_options, **check_options(own), "catch": _ON_BURIAL}
        handle = app._core.outbox.send(draft(app._core, task.module_path, payload, options), None)
        result = TaskResult(
            task=task,
            id=str(handle.id),
            status=TaskResultStatus.READY,
            enqueued_at=datetime.now(UTC),
            started_at=None,
            last_attempted_at=None,
            finished_at=None,
            args=payload["args"],
            kwargs=payload["kwargs"],
            backend=self.alias,
            errors=[],
            worker_ids=[],
        )
        task_enqueued.send(type(self), task_result=result)
        return result

    def get_result(self, result_id: str) -> TaskResult:
        with suppress(JobNotFound, UnknownHandler, ValueError):
            return _result(app.job(int(result_id)))
        raise TaskResultDoesNotExist(result_id)


def register(task: object) -> None:
    if isinstance(task, Task) and not app._core.registry.cached(task.module_path):
        run = _run_async if iscoroutinefunction(task.func) else _run
        app.register(task.module_path, partial(run, task))


def _priority(number: int) -> Priority:
    if number > 0:
        return Priority.URGENT if number >= 50 else Priority.HIGH
    return Priority.LOW if number < 0 else Priority.NORMAL


def _result(job: JobRecord) -> TaskResult:
    task = load(job.handler, app._core.registry.roots)
    if not isinstance(task, Task):
        raise UnknownHandler(f"{job.handler} is not a task")
    return result_of(task, job)


def _run(task: Task, payload: object) -> Any:
    result = _start(task)
    return _succeed(result, _call(result))


async def _run_async(task: Task, payload: object) -> Any:
    result = await sync_to_async(_start)(task)
    return await sync_to_async(_succeed)(result, await _call(result))


def _start(task: Task) -> TaskResult:
    result = result_of(task, app.job(current_job().id))
    task_started.send_robust(type(result.task.get_backend()), task_result=result)
    return result


def _call(result: TaskResult) -> Any:
    context = [TaskContext(task_result=result)] if result.task.takes_context else []
    return result.task.func(*context, *result.args, **result.kwargs)


def _succeed(result: TaskResult, returned: object) -> Any:
    value = normalize_json(returned)
    status, now = TaskResultStatus.SUCCESSFUL, datetime.now(UTC)
    _announce_end(amend(result, status=status, finished_at=now, _return_value=value))
    return value


def _announce_burial(job: JobRecord, error: BaseException) -> None:
    """A failure hook, so it runs even if the task took its process down."""
    try:
        raise error
    except BaseException:  # receivers look for the error in sys.exc_info()
        _announce_end(_result(job))


def _announce_end(result: TaskResult) -> None:
    task_finished.send_robust(type(result.task.get_backend()), task_result=result)


_ON_BURIAL = catch_name(_announce_burial)
