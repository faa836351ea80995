"""The job class behind each task, and what it does in a worker."""

from __future__ import annotations

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from queuety import Defer, Job, PayloadError, current_job, tagged
from queuety.celery import states
from queuety.celery.exceptions import TimeLimitExceeded
from queuety.celery.runtime import errbacks, ids, messages, routing, values
from queuety.celery.runtime.current import Context
from queuety.celery.runtime.lookup import IGNORED_RESULT, request_of
from queuety.celery.runtime.tracing import Ending, trace
from queuety.jobs.outages import deferred_by_outage
from queuety.jobs.retries import Resubmit
from queuety.serialization import encode_json

if TYPE_CHECKING:
    from queuety.celery.app.task import Task

_LIMITS = ("time_limit", "soft_time_limit")
_OWN_TAGS = (ids.ID_TAG, ids.CANVAS_TAG, ids.LAST_TAG)  # not for what a task dispatches


@dataclass
class TaskJob(Job):
    args: list[Any] = field(default_factory=list)
    kwargs: dict[str, Any] = field(default_factory=dict)
    request: dict[str, Any] = field(default_factory=dict)
    task: ClassVar[Task]


def job_class(name: str, module: str, task: Any) -> type[TaskJob]:
    """Celery retries no exception unless asked, and has no time limit."""
    body = {"__module__": module, "task": task, "handle": _handle}
    return type(
        name.rpartition(".")[2],
        (TaskJob,),
        body,
        name=name,
        retry_on=(),
        backoff=0,
        timeout=lambda job: task.time_limit or 0,
        rate_limit=lambda job: _rate_limit(task),
    )


def _rate_limit(task: Task) -> tuple[int, float] | None:
    is_off = task.app.conf.worker_disable_rate_limits
    return None if is_off else messages.rate_limit_of(task.name, task.rate_limit)


def _handle(job: TaskJob) -> Any:
    task, running = job.task._get_current_object(), current_job()
    given = values.decode(job.request)
    request = request_of(running.id, task.name, vars(job))
    request.update(
        hostname=socket.gethostname(),
        timelimit=[given.get(name, getattr(task, name)) for name in _LIMITS],
        delivery_info={
            "exchange": "",
            "routing_key": routing.their_name(task.app.conf, running.queue),
            "priority": given.get("priority"),
            "redelivered": running.attempt > request.retries + 1,
        },
    )
    with deferred_by_outage():
        if failed_id := given.get("errback_of"):
            request.args = [*errbacks.arguments_from_database(task, failed_id), *request.args]
        exceeded = _limit_exceeded(task, given)
    if task.track_started:
        running.progress(state=states.STARTED)
    with tagged(**dict.fromkeys(_OWN_TAGS)):
        ending = trace(task, request, _time_limits(task, given, exceeded))
    if ending.state == states.SUCCESS:
        is_wanted = given.get("keeps_result") or not given.get("ignore_result", task.ignore_result)
        return _stored(ending.value) if is_wanted else None
    if ending.state == states.IGNORED:
        return IGNORED_RESULT
    raise _to_raise(task, request, given, ending)


def _limit_exceeded(task: Task, given: dict[str, Any]) -> TimeLimitExceeded | None:
    """A timeout is always retried, since it may have ended in a kill. Here it becomes final."""
    running, hard = current_job(), given.get("time_limit", task.time_limit)
    if hard and 1 < running.attempt <= running.max_attempts:  # a later one was asked for by hand
        errors = running.app.job(running.id).errors
        if errors and errors[-1].type == "JobTimeout":
            return TimeLimitExceeded(hard)
    return None


@contextmanager
def _time_limits(task: Task, given: dict[str, Any], exceeded: Exception | None) -> Iterator[None]:
    if exceeded:
        raise exceeded
    with ExitStack() as stack:
        if soft := given.get("soft_time_limit", task.soft_time_limit):
            from queuety.celery.runtime.soft_limit import soft_limit

            stack.enter_context(soft_limit(soft))
        yield


def _stored(result: object) -> Any:
    with suppress(PayloadError):
        return values.encode("the result", result)
    return result  # the job completes, with a note if this cannot be stored either


def _to_raise(task: Task, request: Context, given: dict[str, Any], ending: Ending) -> BaseException:
    error: BaseException = ending.value
    if ending.state == states.REJECTED and ending.value.requeue:
        return Defer(0)
    if again := request._retry:
        cause = ending.value.exc or error
        _keep(cause)
        given = {**given, "retries": request.retries + 1, "errback_of": None}
        delay = messages.seconds_until(again.options)
        given |= {"eta": None, **messages.times_of({"delay": delay})}
        if "soft_time_limit" in again.options:
            given["soft_time_limit"] = again.options["soft_time_limit"]
        again.request = given | {"headers": again.options.get("headers")}
        most = current_job().app._core.settings.max_payload_bytes
        queue = again.options.get("queue") and routing.queue_of(task.app.conf, again.options)
        payload = encode_json(again.payload(), most)
        error = Resubmit(payload, delay, queue)
        error.__cause__, error.__suppress_context__ = cause, True
    else:
        _keep(error)
    return error


def _keep(error: BaseException) -> None:
    """The job's errors name no module and keep no arguments, and `get()` needs both."""
    whole = values.encode_error(error)
    for kept in (whole, {**whole, "attributes": {}}):
        with suppress(PayloadError):  # too large
            current_job().progress(state=None, meta=None, error=kept)
            return
