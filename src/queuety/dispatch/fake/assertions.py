"""Assertions on what was dispatched."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, overload

from queuety.dispatch.fake.records import (
    DispatchedBatch,
    DispatchedJob,
    DispatchedWorkflow,
    Expected,
    SentSignal,
    as_class_or_job,
    listed,
)
from queuety.dispatch.function import JobFunction
from queuety.dispatch.pending import PendingJob
from queuety.errors import OptionError
from queuety.jobs.ids import HasId, id_of_run
from queuety.jobs.job import Job
from queuety.support import checks

__tracebackhide__ = True  # pytest then points at the test's own line

J = TypeVar("J", bound=Job)
Where = Callable[[Any], object] | None


class Fake:
    """What `app.fake()` gives. `where` is called with the job, or with a handler's payload."""

    def __init__(self) -> None:
        self.jobs: list[DispatchedJob] = []  # those in chains and batches too
        self.chains: list[list[DispatchedJob]] = []
        self.batches: list[DispatchedBatch] = []
        self.workflows: list[DispatchedWorkflow] = []
        self.signals: list[SentSignal] = []

    def dispatched(
        self, cls_or_name: Expected, where: Where = None, *, queue: str | None = None
    ) -> list[DispatchedJob]:
        """The recorded jobs that match, in the order in which they were dispatched."""
        if where is not None and not callable(where):
            raise checks.refusal("where", "a function of the job", where)
        self._check_expected(as_class_or_job(cls_or_name))
        return [
            found
            for found in self.jobs
            if found.is_a(cls_or_name)
            and queue in (None, found.queue)
            and (not where or where(found.job))
        ]

    @overload
    def assert_dispatched(
        self,
        cls_or_name: type[J],
        where: Callable[[J], object] | None = None,
        times: int | None = None,
        *,
        queue: str | None = None,
    ) -> None: ...
    @overload
    def assert_dispatched(
        self,
        cls_or_name: Job | str | JobFunction[..., Any, Any] | PendingJob,
        where: Where = None,
        times: int | None = None,
        *,
        queue: str | None = None,
    ) -> None: ...
    def assert_dispatched(
        self,
        cls_or_name: Expected,
        where: Where = None,
        times: int | None = None,
        *,
        queue: str | None = None,
    ) -> None:
        """At least once, or exactly `times`."""
        wanted = _name(cls_or_name) + (f" on {queue!r}" if queue else "") + _condition(where)
        _expect(
            wanted, times, len(self.dispatched(cls_or_name, where, queue=queue)), self._everything()
        )

    def assert_not_dispatched(
        self, cls_or_name: Expected, where: Where = None, *, queue: str | None = None
    ) -> None:
        """No job that matches was dispatched."""
        self.assert_dispatched(cls_or_name, where, 0, queue=queue)

    def assert_nothing_dispatched(self) -> None:
        """No job, batch, workflow or signal was sent."""
        if everything := self._everything():
            raise AssertionError(f"Expected nothing to be dispatched.{_report(everything)}")

    def assert_chained(self, links: Sequence[Expected], times: int | None = None) -> None:
        """A chain of just these links, in this order."""
        wanted = "the chain " + listed(_names("the links", links), " -> ")
        count = sum(_are(chain, links) for chain in self.chains)
        shown = [f"the chain {listed(chain, ' -> ')}" for chain in self.chains]
        _expect(wanted, times, count, shown or self.jobs)

    def assert_batched(
        self,
        jobs: Sequence[Expected] | None = None,
        where: Callable[[DispatchedBatch], object] | None = None,
        times: int | None = None,
        *,
        name: str | None = None,
    ) -> None:
        """A batch, tracked or not, of just these jobs in this order, if they are given."""
        wanted = f"the batch {name!r}" if name else "a batch"
        if jobs is not None:
            wanted += " of " + listed(_names("the jobs", jobs), ", ")
        count = sum(
            name in (None, batch.name)
            and (jobs is None or _are(batch.jobs, jobs))
            and bool(not where or where(batch))
            for batch in self.batches
        )
        _expect(wanted + _condition(where), times, count, self.batches or self.jobs)

    def assert_workflow_dispatched(
        self, name: str | Callable[..., object], where: Where = None, times: int | None = None
    ) -> None:
        """Give a name or a durable function. `where` gets the run's first state, or arguments."""
        name = getattr(name, "_workflow_name", name)
        runs = [run for run in self.workflows if run.name == name]
        count = sum(bool(not where or where(run.state)) for run in runs)
        _expect(f"the workflow {name!r}{_condition(where)}", times, count, self._everything())

    def assert_signalled(
        self, run_id: int | HasId, name: str, where: Where = None, times: int | None = None
    ) -> None:
        """`where` is called with the signal's data."""
        run_id = id_of_run(run_id)
        sent = [one for one in self.signals if (one.run_id, one.name) == (run_id, name)]
        count = sum(bool(not where or where(signal.data)) for signal in sent)
        wanted = f"the signal {name!r} to run {run_id}{_condition(where)}"
        _expect(wanted, times, count, self._everything())

    def _check_expected(self, job: object) -> None:
        if not isinstance(job, str | Job) and not (isinstance(job, type) and issubclass(job, Job)):
            raise checks.refusal("what to look for", "a job class, a job or a name", job)
        if not isinstance(job, str) or any(found.handler == job for found in self.jobs):
            return
        for found in self.jobs:  # else `assert_not_dispatched` would pass, and mislead
            if isinstance(found.job, Job) and type(found.job).__name__ == job:
                raise OptionError(
                    f"the name of {job} is {found.handler!r}: give that, or the class"
                )

    def _everything(self) -> list[object]:
        empty_batches = [batch for batch in self.batches if not batch.jobs]
        return [*self.jobs, *empty_batches, *self.workflows, *self.signals]


def _are(found: list[DispatchedJob], expected: Sequence[Expected]) -> bool:
    return len(found) == len(expected) and all(map(DispatchedJob.is_a, found, expected))


def _expect(wanted: str, times: int | None, count: int, everything: list[Any]) -> None:
    is_met = count > 0 if times is None else count == checks.count("times", times, least=0)
    if is_met:
        return
    how_often = "" if times is None else f" {_times(times)}"
    expectation = "not to be dispatched" if times == 0 else f"to be dispatched{how_often}"
    fact = f"was dispatched {_times(count)}" if count else "was not"
    raise AssertionError(f"Expected {wanted} {expectation}, but it {fact}.{_report(everything)}")


def _report(everything: list[Any]) -> str:
    return "\nDispatched:\n  " + listed(everything, "\n  ")


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count} times"


def _condition(where: Where) -> str:
    return " (matching `where`)" if where else ""


def _name(job: Expected) -> str:
    wanted = as_class_or_job(job)
    return wanted.__qualname__ if isinstance(wanted, type) else repr(wanted)


def _names(what: str, jobs: Sequence[Expected]) -> list[str]:
    if not isinstance(jobs, list | tuple):
        raise checks.refusal(what, "a list of job classes, jobs or names", jobs)
    return [_name(job) for job in jobs]
