"""Running a function's coroutines in an order that depends on nothing but its history.

No event loop is involved. A task runs until it awaits a call or a group of branches, and goes on
when it is given the outcome.
"""

from __future__ import annotations

import inspect
import reprlib
from collections import deque
from collections.abc import Awaitable, Callable, Generator, Sequence
from contextlib import suppress
from contextvars import Context, copy_context
from typing import Any, NamedTuple

from queuety.errors import JobTimeout, OptionError, RunCancelled, WorkflowStateError
from queuety.jobs.context import CurrentJob, running_job

MOST_REFUSALS = 1000  # a closed task that goes on awaiting after this many is left as it is


class ForeignAwait(Exception):
    """The function awaited something that is not its run's."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"a durable function may await only its run's own calls, and this one awaited {what}. "
            "Use run.sleep, run.gather and run.race, and do anything else in a step"
        )


class Result(NamedTuple):
    value: Any = None
    error: BaseException | None = None


class Pause:
    """What a task may await."""

    task: Task | None = None  # the one that awaits it

    def __await__(self) -> Generator[Pause, Any, Any]:
        if self.task:
            raise WorkflowStateError("a call can be awaited only once: keep its result instead")
        return (yield self)


class Group(Pause):
    def __init__(self, branches: Sequence[Awaitable[Any]], is_race: bool, keeps_errors: bool):
        self.branches = branches
        self.is_race = is_race
        self.keeps_errors = keeps_errors
        self.running: dict[Task, int] = {}  # each with its place among the branches
        self.values: list[Any] = [None] * len(branches)
        self.result: Result | None = None  # once it is decided, and the rest are being stopped


class Task:
    def __init__(self, awaitable: Awaitable[Any], context: Context, group: Group | None) -> None:
        self.steps = awaitable.__await__()
        self.context = context
        self.group = group
        self.awaited: Pause | None = None
        self.was_cancelled = False
        self.is_cancel_owed = False  # it was ready to run at the time, so its next await raises


class Tasks:
    """`start` and `drop` are told of each call that a task awaits, or stops waiting for."""

    def __init__(self, start: Callable[[Any], None], drop: Callable[[Any], None]) -> None:
        self.result: Result | None = None  # the function's own
        self.widest = 0
        self._start = start
        self._drop = drop
        self._live: dict[Task, None] = {}  # oldest first
        self._ready: deque[tuple[Task, Result]] = deque()

    def begin(self, function: Awaitable[Any]) -> None:
        self._spawn(function, copy_context(), None)

    def group(
        self,
        branches: Sequence[Awaitable[Any]],
        *,
        is_race: bool = False,
        keeps_errors: bool = False,
    ) -> Group:
        for branch in branches:
            if not (isinstance(branch, Pause) or inspect.iscoroutine(branch)):
                raise OptionError(
                    f"run.{'race' if is_race else 'gather'} takes the run's calls, or coroutines "
                    f"that make them, each as an argument of its own, not {reprlib.repr(branch)}"
                )
        return Group(branches, is_race, keeps_errors)

    def resume(self, pause: Pause, result: Result) -> None:
        assert pause.task
        pause.task.awaited = None
        self._ready.append((pause.task, result))

    def cancel_all(self) -> None:
        self._cancel(next(iter(self._live)), RunCancelled("the run was cancelled"), again=True)

    def run(self) -> None:
        """Go on until every task waits."""
        job = running_job.get()
        while self._ready:
            task, result = self._ready.popleft()
            try:
                awaited = task.context.run(_continue, task, result, job)
            except StopIteration as stop:
                self._end(task, Result(stop.value))
            except (JobTimeout, KeyboardInterrupt):
                raise
            except BaseException as error:
                if isinstance(error, RuntimeError) and "event loop" in str(error):
                    raise ForeignAwait("something that needs an event loop") from error
                self._end(task, Result(error=error))
            else:
                self._suspend(task, awaited)

    def close(self) -> None:
        """Unwind every task. Whatever an `except` or a `finally` awaits meanwhile is refused."""
        while self._live:
            task, _ = self._live.popitem()
            with suppress(Exception, _Closed, RunCancelled):
                for _ in range(MOST_REFUSALS):
                    task.context.run(task.steps.throw, _Closed())

    def _spawn(self, awaitable: Awaitable[Any], context: Context, group: Group | None) -> Task:
        task = Task(awaitable, context, group)
        self._live[task] = None
        self._ready.append((task, Result()))
        return task

    def _suspend(self, task: Task, awaited: object) -> None:
        if not isinstance(awaited, Pause):
            raise ForeignAwait("asyncio.sleep(0)" if awaited is None else reprlib.repr(awaited))
        awaited.task, task.awaited = task, awaited
        if task.is_cancel_owed:
            task.is_cancel_owed = False
            self.resume(awaited, Result(error=_no_longer_awaited()))
        elif not isinstance(awaited, Group):
            self._start(awaited)
        elif awaited.branches:
            self.widest = max(self.widest, len(awaited.branches))
            for place, branch in enumerate(awaited.branches):
                awaited.running[self._spawn(branch, task.context.copy(), awaited)] = place
        else:
            self.resume(awaited, Result([]))

    def _end(self, task: Task, result: Result) -> None:
        del self._live[task]
        if (group := task.group) is None:
            self.result = result
            return
        place, is_error = group.running.pop(task), isinstance(result.error, Exception)
        if group.result:
            if is_error and not isinstance(group.result.error, Exception):
                group.result = result  # a branch that was stopped has failed to clean up
        elif not group.is_race and (result.error is None or (is_error and group.keeps_errors)):
            group.values[place] = result.error if is_error else result.value
        else:
            group.result = result
            for other in group.running:
                self._cancel(other, _no_longer_awaited())
        if not group.running:
            self.resume(group, group.result or Result(group.values))

    def _cancel(self, task: Task, error: RunCancelled, *, again: bool = False) -> None:
        """A task that is cleaning up already is left to it, unless its calls were stopped too."""
        if task.was_cancelled and not again:
            return
        task.was_cancelled = True
        if (awaited := task.awaited) is None:
            task.is_cancel_owed = True
        elif isinstance(awaited, Group):
            awaited.result = Result(error=error)
            for branch in awaited.running:
                self._cancel(branch, RunCancelled(*error.args), again=again)
        else:
            self._drop(awaited)
            self.resume(awaited, Result(error=error))


class _Closed(BaseException):
    """Unwinds a task that nobody needs any more."""


def _continue(task: Task, result: Result, job: CurrentJob | None) -> object:
    running_job.set(job)  # its context dates from an earlier turn
    if result.error is None:
        return task.steps.send(result.value)
    return task.steps.throw(result.error)


def _no_longer_awaited() -> RunCancelled:
    return RunCancelled("its race or gather has ended")
