"""Dispatching one task."""

from __future__ import annotations

from typing import TYPE_CHECKING

from queuety.celery import signals
from queuety.celery.result import AsyncResult
from queuety.celery.runtime import database, ids, messages, unused
from queuety.celery.runtime.messages import Call
from queuety.celery.utils import uuid

if TYPE_CHECKING:
    from queuety.celery.app.base import Celery


def send(app: Celery, call: Call) -> AsyncResult:
    queue, task_id, prefix = app._queue(), call.options.get("task_id"), ids.new_prefix()
    if signals.before_task_publish.receivers:  # they are told the id, before there is a job
        task_id = task_id or uuid()
    job = messages.prepare(app, call, str(task_id) if task_id else None)
    job.request |= messages.times_of(job.options)
    if task_id:
        messages.announce(app.conf, signals.before_task_publish, job, str(task_id))
    else:
        job.request["prefix"] = prefix
    handle = queue.dispatch(
        job.name, job.payload(), connection=database.connection(queue), **job.options
    )
    result = AsyncResult(task_id or ids.join(prefix, handle.id), app=app)
    result._handle = handle
    result.ignored = call.options.get("ignore_result", False)
    messages.announce(app.conf, signals.after_task_publish, job, result.id)
    unused.log()
    return result
