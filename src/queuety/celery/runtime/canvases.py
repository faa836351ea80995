"""Starting a canvas: as a batch of jobs, as a durable run, or eagerly."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

import msgspec

from queuety import Priority, Run, StepFailed, current_job, durable, tagged
from queuety.celery import signals, states
from queuety.celery.canvas import Signature
from queuety.celery.result import AsyncResult, EagerResult, GroupResult
from queuety.celery.runtime import database, eager, errbacks, ids, messages, unused, values
from queuety.celery.runtime.current import Context
from queuety.celery.runtime.lookup import IGNORED_RESULT
from queuety.celery.runtime.plans import Canvas, Node, Planner, Stopped

if TYPE_CHECKING:
    from queuety.celery.app.base import Celery


def start(app: Celery, signature: Signature) -> Any:
    return apply(app, signature) if app.conf.task_always_eager else send(app, signature)


def send(app: Celery, signature: Signature) -> Any:
    queue, planner = app._queue(), Planner()
    root = planner.plan(signature)
    for node in root.tasks():
        assert node.call
        node.call = messages.prepare(app, node.call, node.id)
        messages.announce(app.conf, signals.before_task_publish, node.call, node.id)
    calls = [(node.id, node.call) for node in root.tasks() if node.call]
    if root.kind == "group" and all(node.call for node in root.members) and _has_no_links(root):
        items = (
            {"handler": call.name, "payload": call.payload(), **call.options} for _, call in calls
        )
        queue.batch(items, connection=database.connection(queue))
    elif calls:
        with queue.activate(), tagged(**_tags_of(root, planner.prefix)):
            pending = canvas.pending(values.encode("the arguments in this canvas", root))
            pending.on_queue(calls[0][1].options["queue"])
            # Its turns must not hold an urgent task back.
            priorities = (call.options.get("priority", 0) for _, call in calls)
            pending.with_priority(max(Priority.NORMAL, *priorities))
            pending.using(database.connection(queue)).dispatch()
    for task_id, call in calls:
        messages.announce(app.conf, signals.after_task_publish, call, task_id)
    unused.log()
    is_in_transaction = database.is_in_transaction(queue)

    def result_of(task_id: str) -> AsyncResult:
        result = AsyncResult(task_id, app=app)
        result._prefix, result._was_in_transaction = planner.prefix, is_in_transaction
        return result

    return _results(root, result_of)


def apply(app: Celery, signature: Signature, throw: bool | None = None) -> Any:
    root, runner = Planner().plan(signature), _EagerRunner(app, throw)
    with suppress(StopIteration, _EagerFailure):
        Canvas(runner).run(root).send(None)  # it never waits, so it needs no event loop
    return _results(root, runner.result_of)


@durable(name="celery.canvas")
async def canvas(run: Run, plan: Any) -> None:
    await Canvas(_DurableRunner(run)).run(msgspec.convert(values.decode(plan), Node))


class _DurableRunner:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._failures: dict[Exception, str] = {}

    async def call(self, node: Node, given: list[Any], failed_id: str | None) -> Any:
        assert node.call
        request = {**node.call.request, "keeps_result": True, "errback_of": failed_id}
        call = replace(node.call, args=[*given, *node.call.args], request=request)
        options: dict[str, Any] = {"priority": Priority.NORMAL, **call.options}  # not the run's
        options |= _times_from(self._run.now(), options)
        job = current_job().app.pending(call.name, call.payload())._with(**options)
        try:
            result = await self._run.step(job)
        except StepFailed as error:
            self._failures[error] = node.id
            raise
        if result == IGNORED_RESULT:
            raise Stopped
        return values.decode(result)

    def gather(self, branches: Sequence[Awaitable[Any]]) -> Awaitable[list[Any]]:
        return self._run.gather(*branches, return_exceptions=True)

    def failed_id(self, error: Exception) -> str | None:
        return self._failures.get(error)


def _times_from(sent_at: datetime, options: dict[str, Any]) -> dict[str, datetime]:
    """A task counts as sent before the turn that writes its job, which may have waited long."""
    times, delay, left = {}, options.get("delay", 0), options.get("expires_after")
    due = delay if isinstance(delay, datetime) else sent_at + timedelta(seconds=delay)
    if delay:
        times["delay"] = due
    if isinstance(left, int | float):
        times["expires_after"] = max(due, sent_at) + timedelta(seconds=left)
    return times


class _EagerFailure(Exception):
    """Its argument is the id of the task that failed."""


class _EagerRunner:
    def __init__(self, app: Celery, throw: bool | None) -> None:
        self._app = app
        self._throw = throw
        self._results: dict[str, EagerResult] = {}

    async def call(self, node: Node, given: list[Any], failed_id: str | None) -> Any:
        assert node.call
        task = self._app.tasks[node.call.name]
        if failed := self._results.get(failed_id or ""):
            given = errbacks.arguments(task, Context(id=failed.id), failed.result, failed.traceback)
        options = {**node.call.options, "task_id": node.id}
        call = replace(node.call, args=[*given, *node.call.args], options=options)
        result = self._results[node.id] = eager.apply(task, call, self._throw)
        if result.state != states.SUCCESS:
            raise _EagerFailure(node.id) if result.failed() else Stopped
        return result.result

    async def gather(self, branches: Sequence[Awaitable[Any]]) -> list[Any]:
        results = []
        for branch in branches:
            try:
                results.append(await branch)
            except (_EagerFailure, Stopped) as error:
                results.append(error)
        return results

    def failed_id(self, error: Exception) -> str | None:
        return error.args[0] if isinstance(error, _EagerFailure) else None

    def result_of(self, task_id: str) -> EagerResult:
        """As in Celery, a failure that kept this task from running is raised."""
        if task_id in self._results:
            return self._results[task_id]
        for earlier in self._results.values():
            earlier.get()
        return EagerResult(task_id, None, states.IGNORED)


def _results(node: Node, result_of: Callable[[str], AsyncResult], parent: Any = None) -> Any:
    if node.kind == "chain":
        for member in node.members:
            parent = _results(member, result_of, parent)
        return parent
    members = [_results(member, result_of) for member in node.members]
    result: Any = result_of(node.id) if node.call else GroupResult(node.id, members)
    result.parent = parent
    return result


def _tags_of(root: Node, prefix: str) -> dict[str, str | None]:
    last = root
    while last.kind == "chain":
        last = last.members[-1]
    has_own_id = last.call and not last.id.startswith(prefix)
    return {ids.CANVAS_TAG: prefix, ids.LAST_TAG: last.id if has_own_id else None}


def _has_no_links(root: Node) -> bool:
    return not any(node.links or node.errbacks for node in (root, *root.members))
