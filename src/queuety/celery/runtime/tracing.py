"""Running a task between its hooks and signals, in a worker or eagerly."""

from __future__ import annotations

import logging
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple

from queuety.celery import signals, states
from queuety.celery.exceptions import Ignore, Reject, Retry
from queuety.celery.runtime.current import Context, Frame, frames

if TYPE_CHECKING:
    from queuety.celery.app.task import Task

logger = logging.getLogger("queuety.celery")


class Ending(NamedTuple):
    state: str
    value: Any  # what it returned or raised


class ExceptionInfo:
    """The `einfo` that hooks and signals get."""

    def __init__(self, error: BaseException) -> None:
        self.type, self.exception, self.tb = self.exc_info = type(error), error, error.__traceback__
        self.traceback = "".join(traceback.format_exception(error))

    def __str__(self) -> str:
        return self.traceback


def trace(task: Task, request: Context, limit: AbstractContextManager[None] | None) -> Ending:
    """`limit` is entered round the task's own code."""
    about = {"task_id": request.id, "task": task, "args": request.args, "kwargs": request.kwargs}
    request._awaits_call = request._is_traced = True
    token = frames.set((*frames.get(), Frame(task, request)))
    ending = Ending(states.FAILURE, None)  # if it is stopped
    try:
        signals.task_prerun.send(task, **about)
        ending = _call(task, request, limit or nullcontext())
        _report(task, request, ending)
        return ending
    finally:
        signals.task_postrun.send(task, **about, retval=ending.value, state=ending.state)
        frames.reset(token)


def _call(task: Task, request: Context, limit: AbstractContextManager[None]) -> Ending:
    try:
        with limit:
            task.before_start(request.id, request.args, request.kwargs)
            ending = Ending(states.SUCCESS, task(*request.args, **request.kwargs))
    except Ignore as error:
        ending = Ending(states.IGNORED, error)
    except Reject as error:
        ending = Ending(states.REJECTED, error)
    except Exception as error:
        ending = Ending(states.FAILURE, error)
    if request._retry is None:
        return ending
    # In Celery the retry has been sent by now, whatever became of the exception.
    if isinstance(ending.value, Retry):
        return Ending(states.RETRY, ending.value)
    return Ending(states.RETRY, Retry(exc=ending.value if ending.state == states.FAILURE else None))


def _report(task: Task, request: Context, ending: Ending) -> None:
    state, value = ending
    call = request.id, request.args, request.kwargs
    info = ExceptionInfo(value) if state in states.EXCEPTION_STATES else None
    if state == states.SUCCESS:
        _run_hook(request, task.on_success, value, *call)
        signals.task_success.send(task, result=value)
    elif state == states.RETRY:
        _run_hook(request, task.on_retry, value.exc, *call, info)
        signals.task_retry.send(task, request=request, reason=value, einfo=info)
    elif state == states.FAILURE:
        _run_hook(request, task.on_failure, value, *call, info)
        signals.task_failure.send(
            task,
            task_id=request.id,
            exception=value,
            args=request.args,
            kwargs=request.kwargs,
            traceback=value.__traceback__,
            einfo=info,
        )
    if state in states.READY_STATES:
        _run_hook(request, task.after_return, state, value, *call, info)


def _run_hook(request: Context, hook: Callable[..., object], *args: object) -> None:
    """The task has ended, and an error here does not change how. An eager caller gets it."""
    try:
        hook(*args)
    except Exception:
        if request.is_eager:
            raise
        logger.exception("The hook %r failed", hook)
