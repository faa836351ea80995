"""Results, by a task's id."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import datetime
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

from queuety import (
    JobHandle,
    JobNotFound,
    JobRecord,
    JobStateError,
    JobStatus,
    Queuety,
    WorkflowNotFound,
)
from queuety.celery import exceptions, states
from queuety.celery.runtime import current, database, ids, lookup
from queuety.celery.runtime.current import Context
from queuety.celery.runtime.lookup import Outcome
from queuety.dispatch.handle import poll_pause

if TYPE_CHECKING:
    from queuety.celery.app.base import Celery

__all__ = ["AsyncResult", "EagerResult", "GroupResult", "ResultSet", "allow_join_result"]

_may_wait: ContextVar[bool] = ContextVar("queuety_celery_may_wait", default=False)


@contextmanager
def allow_join_result() -> Iterator[None]:
    """Within the block, a task may wait for another."""
    token = _may_wait.set(True)
    try:
        yield
    finally:
        _may_wait.reset(token)


class AsyncResult:
    """A task that any process sent. One that nobody knows of is `PENDING`."""

    def __init__(self, id: object, *, app: Celery | None = None, parent: Any = None) -> None:
        if id is None:
            raise ValueError("AsyncResult needs a task's id, not None")
        self.id = self.task_id = str(id)
        self.parent = parent
        self.ignored = False
        self._app = app
        self._handle: JobHandle | None = None  # if it was dispatched from here
        self._prefix = self.id[: len(ids.SCHEDULED)]  # its canvas's, if it is in one
        self._final: Outcome | None = None
        self._was_in_transaction = False  # its canvas was sent in one

    @property
    def state(self) -> str:
        """One of `states`, or whatever the task has given `update_state`."""
        return self._outcome().state

    @property
    def result(self) -> Any:
        """What the task returned or raised, or else the `meta` of its state."""
        return self._outcome().value

    @property
    def traceback(self) -> str | None:
        """That of its error, as text."""
        return self._outcome().traceback

    @property
    def date_done(self) -> datetime | None:
        """When it ended, if it has."""
        return job.finished_at if (job := self._job(self._queue())) else None

    @property
    def name(self) -> str | None:
        """Its task's, if it has been sent."""
        return self._request().task

    @property
    def args(self) -> Any:
        """Its arguments, if it has been sent."""
        return self._request().args

    @property
    def kwargs(self) -> Any:
        """Its keyword arguments, if it has been sent."""
        return self._request().kwargs

    status = state
    info = result

    def ready(self) -> bool:
        """Whether it has succeeded, failed or been revoked."""
        return self.state in states.READY_STATES

    def successful(self) -> bool:
        """Whether it has succeeded."""
        return self.state == states.SUCCESS

    def failed(self) -> bool:
        """Whether it has failed."""
        return self.state == states.FAILURE

    def get(
        self,
        timeout: float | None = None,
        propagate: bool = True,
        interval: float | None = None,
        *,
        disable_sync_subtasks: bool = True,
    ) -> Any:
        """Wait for the task's result. Its error is raised, or with `propagate` off, returned."""
        if self.ignored:
            return None
        request = current.sent_request()
        if disable_sync_subtasks and request and not request.is_eager and not _may_wait.get():
            raise RuntimeError("Never call result.get() within a task: it keeps its slot meanwhile")
        state, value, _ = self._wait(inf if timeout is None else timeout)
        if propagate and state in states.PROPAGATE_STATES:
            raise value if isinstance(value, BaseException) else exceptions.TaskError(value)
        return value

    wait = get

    def revoke(self, terminate: bool = False, *, signal: object = None) -> None:
        """Cancel the task unless it has begun. With `terminate`, stop it then too."""
        database.after_transaction(self._queue(), partial(self._revoke, terminate))

    def forget(self) -> None:
        """Delete the job of a task that has ended, and its result with it."""
        database.after_transaction(self._queue(), self._forget)

    def _revoke(self, terminate: bool) -> None:
        queue = self._queue()
        if job := self._job(queue):
            if job.status is JobStatus.PENDING or (
                terminate and job.status is JobStatus.PROCESSING
            ):
                queue.cancel(job.id)
        elif run_id := lookup.find_run(queue, self._prefix, self.id):
            queue.cancel_workflow(run_id)

    def _forget(self) -> None:
        queue, self._final = self._queue(), None
        if (job := self._job(queue)) and job.finished_at:
            queue.delete(job.id)

    def _wait(self, timeout: float) -> Outcome:
        if not self._final:
            self._check_can_run()
        started = time.monotonic()
        while (outcome := self._outcome()).state not in states.READY_STATES:
            if (waited := time.monotonic() - started) >= timeout:
                raise exceptions.TimeoutError(f"task {self.id} is still {outcome.state}")
            time.sleep(poll_pause(waited, timeout))
        return outcome

    def _check_can_run(self) -> None:
        if self._handle:
            self._handle._check_can_run()
        if not self._was_in_transaction or not database.is_in_transaction(queue := self._queue()):
            return
        if not (self._job(queue) or lookup.find_run(queue, self._prefix, self.id)):
            raise JobStateError(
                f"task {self.id} cannot run before the transaction that sent it commits"
            )

    def _request(self) -> Context:
        job = self._job(self._queue())
        return lookup.request_of(job.id, job.handler, job.payload) if job else Context()

    def _outcome(self) -> Outcome:
        if self._final:
            return self._final
        queue, outcome = self._queue(), Outcome(states.PENDING)
        with suppress(WorkflowNotFound):  # it held the results, and its jobs may outlast it
            if job := self._job(queue):
                outcome = lookup.outcome_of(queue, job)
            elif run_id := lookup.find_run(queue, self._prefix, self.id):
                outcome = lookup.outcome_of_unsent(queue, run_id)
                if outcome.state != states.PENDING and (job := self._job(queue)):  # sent meanwhile
                    outcome = lookup.outcome_of(queue, job)
        if outcome.state in states.READY_STATES:
            self._final = outcome
        return outcome

    def _job(self, queue: Queuety) -> JobRecord | None:
        if self._handle is None:
            return lookup.find_job(queue, self.id)
        with suppress(JobNotFound):
            job = queue.job(self._handle.id)  # after a rollback, another job may have that id
            return job if lookup.has_id(job, self.id) else None
        return None

    def _queue(self) -> Queuety:
        return (self._app or current.app())._queue()

    def __eq__(self, other: object) -> bool:
        return self.id == getattr(other, "id", other)

    def __hash__(self) -> int:
        return hash(self.id)

    def __str__(self) -> str:
        return self.id

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.id}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return AsyncResult, (self.id,)


class EagerResult(AsyncResult):
    """That of a task which ran in this process."""

    def __init__(self, id: str, ret_value: Any, state: str, traceback: str | None = None) -> None:
        super().__init__(id)
        self._final = Outcome(state, ret_value, traceback)
        self._ran = Context()

    @property
    def date_done(self) -> None:
        """None, since it was never stored."""

    def ready(self) -> bool:
        """It always is."""
        return True

    def revoke(self, terminate: bool = False, *, signal: object = None) -> None:
        """Nothing, since it has ended."""

    def forget(self) -> None:
        """Nothing, since it was never stored."""

    def _wait(self, timeout: float) -> Outcome:
        return self._outcome()

    def _request(self) -> Context:
        return self._ran

    def __reduce__(self) -> tuple[Any, ...]:
        return EagerResult, (self.id, self.result, self.state, self.traceback)


class ResultSet:
    """The results of several tasks."""

    def __init__(self, results: Iterable[Any]) -> None:
        self.results = list(results)
        self.parent: Any = None

    def get(self, timeout: float | None = None, propagate: bool = True, **options: Any) -> Any:
        """Wait for them all, for `timeout` in all, and list their results in order."""
        ends_at = time.monotonic() + (inf if timeout is None else timeout)
        return [each.get(ends_at - time.monotonic(), propagate, **options) for each in self]

    join = join_native = get

    def ready(self) -> bool:
        """Whether all have ended."""
        return all(each.ready() for each in self)

    def waiting(self) -> bool:
        """Whether any has yet to end."""
        return not self.ready()

    def successful(self) -> bool:
        """Whether all have succeeded."""
        return all(each.successful() for each in self)

    def failed(self) -> bool:
        """Whether any has failed."""
        return any(each.failed() for each in self)

    def completed_count(self) -> int:
        """How many have succeeded."""
        return sum(each.successful() for each in self)

    def revoke(self, terminate: bool = False, *, signal: object = None) -> None:
        """Revoke each."""
        for each in self:
            each.revoke(terminate)

    def forget(self) -> None:
        """Forget each."""
        for each in self:
            each.forget()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Any:
        return self.results[index]


class GroupResult(ResultSet):
    """The results of a group. It cannot be saved: keep the ids of its `results`."""

    def __init__(self, id: str | None = None, results: Iterable[Any] = ()) -> None:
        super().__init__(results)
        self.id = id

    @property
    def children(self) -> list[Any]:
        """The same as `results`."""
        return self.results
