"""A backend for Django 6's `django.tasks`. A task is a job, named by the path of its function."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from inspect import iscoroutinefunction
from typing import Any

import django

if django.VERSION < (6,):
    # Celery imports every installed app's `tasks`, and skips one that is missing under that name.
    raise ModuleNotFoundError(f"{__name__} needs Django 6", name=__name__)

from asgiref.sync import sync_to_async
from django.core.exceptions import ImproperlyConfigured
from django.tasks import Task, TaskContext, TaskResult, TaskResultStatus
from django.tasks.backends.base import BaseTaskBackend
from django.tasks.exceptions import TaskResultDoesNotExist
from django.tasks.signals import task_enqueued, task_finished, task_started
from django.utils.json import normalize_json

from queuety import (
    JobNotFound,
    JobRecord,
    OptionError,
    PayloadError,
    Priority,
    ResultNotStored,
    UnknownHandler,
    current_job,
)
from queuety.dispatch.drafting import draft
from queuety.integrations.django import app
from queuety.integrations.django.task_results import (
    amend,
    django_time,
    new_result,
    result_of,
    without_value,
)
from queuety.jobs.catch_handlers import catch_name
from queuety.jobs.names import load
from queuety.jobs.options import check_options
from queuety.serialization import encode_json, encode_result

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
            "args": _as_json(args),
            "kwargs": _as_json(kwargs),
            "priority": int(task.priority),
            "run_after": task.run_after and task.run_after.isoformat(),
            "backend": self.alias,
        }
        own = {
            "queue": _as_json(task.queue_name),
            "priority": _priority(task.priority),
            "delay": task.run_after and task.run_after.astimezone(UTC),
        }
        options = {**self._job_options, **check_options(own), "catch": _ON_BURIAL}
        job, now = draft(app._core, task.module_path, payload, options), _now()
        # Added once the job's unique key is made, which the time would spoil.
        stamped = {**payload, "enqueued_at": now.isoformat()}
        job.payload = encode_json(stamped, app._core.settings.max_payload_bytes)
        handle = app._core.dispatcher.send(job, None)
        result = new_result(task, handle.id, stamped, job.queue, now)
        if handle.duplicate:
            with suppress(TaskResultDoesNotExist):  # its twin may not be committed yet
                result = self.get_result(result.id)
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


def _as_json(value: object) -> Any:
    """As it comes back from JSON, which is what Django promises: no subclasses, and text keys."""
    return json.loads(json.dumps(normalize_json(value)))


def _now() -> datetime:
    return datetime.now(UTC) + timedelta(seconds=app._core.clock_offset)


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
    """A value that cannot be stored fails the task, but its job completes and is not run again."""
    value = _as_json(returned)
    amend(result, finished_at=django_time(_now()))
    try:
        encode_result(value, app._core.settings.max_payload_bytes)
    except PayloadError as error:
        note = f"its result could not be stored: {error}"
        _announce_failure(without_value(result, note), ResultNotStored(note))
    else:
        _announce_end(amend(result, status=TaskResultStatus.SUCCESSFUL, _return_value=value))
    return value


def _announce_burial(job: JobRecord, error: BaseException) -> None:
    """A failure hook, so it runs even if the task took its process down."""
    _announce_failure(_result(job), error)


def _announce_failure(result: TaskResult, error: BaseException) -> None:
    try:
        raise error
    except BaseException:  # receivers look for the error in sys.exc_info()
        _announce_end(result)


def _announce_end(result: TaskResult) -> None:
    task_finished.send_robust(type(result.task.get_backend()), task_result=result)


_ON_BURIAL = catch_name(_announce_burial)
