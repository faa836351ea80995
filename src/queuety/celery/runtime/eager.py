"""Running a task here and now, with no database."""

from __future__ import annotations

import socket
from typing import TYPE_CHECKING

from queuety.celery import states
from queuety.celery.result import EagerResult
from queuety.celery.runtime import current
from queuety.celery.runtime.current import Context
from queuety.celery.runtime.messages import Call
from queuety.celery.runtime.tracing import ExceptionInfo, trace
from queuety.celery.utils import uuid

if TYPE_CHECKING:
    from queuety.celery.app.task import Task


def apply(task: Task, call: Call, throw: bool | None = None, retries: int = 0) -> EagerResult:
    """Retries follow at once. With `throw`, an error is raised instead, and so is a retry."""
    task_id, parent = str(call.options.get("task_id") or uuid()), current.sent_request()
    throw = task.app.conf.task_eager_propagates if throw is None else throw
    while True:
        request = Context(
            id=task_id,
            task=task.name,
            args=call.args,
            kwargs=call.kwargs,
            retries=retries,
            headers=call.options.get("headers"),
            delivery_info={
                "is_eager": True,
                "exchange": None,
                "routing_key": call.options.get("routing_key"),
                "priority": call.options.get("priority"),
            },
            hostname=socket.gethostname(),
            parent_id=parent and parent.id,
            root_id=parent.root_id if parent else task_id,
            is_eager=True,
            called_directly=False,
        )
        state, value = trace(task, request, None)
        if throw and state in states.EXCEPTION_STATES:
            raise value
        if request._retry is None:
            break
        call, retries = request._retry, retries + 1
    text = ExceptionInfo(value).traceback if state == states.FAILURE else None
    result = EagerResult(task_id, None if state == states.IGNORED else value, state, text)
    result._ran = request
    return result
