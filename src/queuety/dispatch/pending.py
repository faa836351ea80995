"""A job that is given its options one by one, and then dispatched."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Self

from queuety.dispatch.builder import Builder
from queuety.dispatch.drafting import draft
from queuety.dispatch.handle import JobHandle
from queuety.jobs.backoff import BackoffForm, Duration
from queuety.jobs.drafts import Draft
from queuety.jobs.job import Job
from queuety.jobs.options import CheckedOptions, JobRef, Priority, check_options

if TYPE_CHECKING:
    from queuety.core import Core


class JobBuilder(Builder[JobHandle]):
    """The options that suit one job and a chain alike."""

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._options: CheckedOptions = {}

    def on_queue(self, name: str) -> Self:
        return self._with(queue=name)

    def with_priority(self, priority: Priority | int | str) -> Self:
        return self._with(priority=priority)

    def delay(self, delay: Duration | datetime) -> Self:
        return self._with(delay=delay)

    def max_attempts(self, attempts: int) -> Self:
        return self._with(max_attempts=attempts)

    def timeout(self, timeout: Duration) -> Self:
        return self._with(timeout=timeout)

    def backoff(self, backoff: BackoffForm) -> Self:
        return self._with(backoff=backoff)

    def after(self, *jobs: JobRef | Iterable[JobRef]) -> Self:
        parents = [ref for job in jobs for ref in (job if isinstance(job, Iterable) else [job])]
        return self._with(after=[*self._options.get("after", ()), *parents])

    def _with(self, **options: object) -> Self:
        self._check_unsent()
        self._accounted_for = True  # an error here is warning enough
        self._options |= check_options(options)
        self._accounted_for = False
        return self


class PendingJob(JobBuilder):
    def __init__(self, core: Core, job: Job | str, payload: object = None) -> None:
        super().__init__(core)
        self._job = job
        self._payload = payload

    def unique(self, key: str | int | None = None, unique_for: Duration | None = None) -> Self:
        return self._with(unique=True if key is None else key, unique_for=unique_for)

    def rate_limit(self, max: int, window: Duration, key: str | None = None) -> Self:
        return self._with(rate_limit=(max, window, key))

    def concurrency_group(self, name: str, limit: int | None = None) -> Self:
        return self._with(concurrency_group=name, concurrency_limit=limit)

    def cost_units(self, units: int) -> Self:
        return self._with(cost_units=units)

    def id(self) -> int:
        """Dispatch the job, and give its id."""
        return self.dispatch().id

    def _draft(self, defaults: CheckedOptions) -> Draft:
        self._accounted_for = True
        self._check_unsent()
        return draft(self._core, self._job, self._payload, {**defaults, **self._options})

    def _send(self, connection: object) -> JobHandle:
        return self._core.outbox.send(self._draft({}), connection)

    def __repr__(self) -> str:
        name = self._job if isinstance(self._job, str) else type(self._job).__name__
        return f"<PendingJob {name}>"
