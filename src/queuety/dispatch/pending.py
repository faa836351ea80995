"""A job that is given its options one by one, and then dispatched."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, Self, TypeVar

from queuety.config.backoff import BackoffForm, Duration
from queuety.dispatch.builder import Builder
from queuety.dispatch.drafting import draft
from queuety.dispatch.group_commit import can_share
from queuety.dispatch.handle import JobHandle, R
from queuety.dispatch.protocol import DispatchCore
from queuety.dispatch.submission import Submission
from queuety.errors import OptionError
from queuety.jobs.drafts import Draft
from queuety.jobs.ids import JobRef
from queuety.jobs.job import Job
from queuety.jobs.options import (
    CheckedOptions,
    OnBurial,
    Priority,
    RateLimitForm,
    check_options,
    overridden,
)
from queuety.jobs.tags import GivenTags

H = TypeVar("H")


class OptionsBuilder(Builder[H]):
    """A builder that gathers the options of a dispatch."""

    def __init__(self, core: DispatchCore | None) -> None:
        super().__init__(core)
        self._options: CheckedOptions = {}

    def _with(self, **options: object) -> Self:
        self._check_unsent()
        self._accounted_for = True  # an error here is warning enough
        self._options = overridden(self._options, check_options(options))
        self._accounted_for = False
        return self


class JobBuilder(OptionsBuilder[H]):
    """The options that suit one job and a chain alike."""

    def on_queue(self, name: str) -> Self:
        """Use this queue."""
        return self._with(queue=name)

    def with_priority(self, priority: Priority | int | str) -> Self:
        """Use this priority: a `Priority`, its name or its number."""
        return self._with(priority=priority)

    def delay(self, delay: Duration | datetime) -> Self:
        """Start no sooner than this long from now, or than this moment."""
        return self._with(delay=delay)

    def max_attempts(self, attempts: int) -> Self:
        """Run at most this many times in all."""
        return self._with(max_attempts=attempts)

    def timeout(self, timeout: Duration) -> Self:
        """Stop an attempt that runs longer than this. 0 means no limit."""
        return self._with(timeout=timeout)

    def backoff(self, backoff: BackoffForm) -> Self:
        """Wait this long between attempts: a duration, a list of them, or a strategy's name."""
        return self._with(backoff=backoff)

    def fair_key(self, key: str | int, weight: float | None = None) -> Self:
        """Take turns with the queue's other keys, such as tenants, in proportion to `weight`."""
        return self._with(fair_key=key, fair_weight=weight)

    def fair_weight(self, weight: float) -> Self:
        """Give the job's fair key this share of the turns. The default is 1."""
        return self._with(fair_weight=weight)

    def expires_after(self, expiry: Duration | datetime) -> Self:
        """Start no attempt this long after the job is first due, or after this time."""
        return self._with(expires_after=expiry)

    def keep_for(self, duration: Duration) -> Self:
        """Keep the job this long once it has finished, in place of `retention_days`."""
        return self._with(keep_for=duration)

    def after(self, *jobs: JobRef | Iterable[JobRef]) -> Self:
        """Start only once all these jobs have completed."""
        parents = [ref for job in jobs for ref in (job if isinstance(job, Iterable) else [job])]
        return self._with(after=[*self._options.get("after", ()), *parents])

    def tags(self, tags: GivenTags | None = None, /, **named: str | int | None) -> Self:
        """Add these tags, given as a dict or as keywords. None removes an inherited one."""
        return self._with(tags=tags)._with(tags=named)


class SingleJobBuilder(JobBuilder[H]):
    """The options that suit one job only."""

    def unique(self, key: str | int | None = None, unique_for: Duration | None = None) -> Self:
        """Write nothing if a twin is live: one with this `key`, or else with this payload."""
        return self._with(unique=True if key is None else key, unique_for=unique_for)

    def debounce_for(self, wait: Duration) -> Self:
        """Replace a pending twin, and start once `wait` has passed with no further one."""
        return self._with(debounce_for=wait)

    def debounce_key(self, key: str | int) -> Self:
        """Debounce with the jobs that have this handler and `key`, whatever their payloads."""
        return self._with(debounce_key=key)

    def debounce_max(self, wait: Duration) -> Self:
        """End a debounce at most this long after its first dispatch."""
        return self._with(debounce_max=wait)

    def sequence_key(self, key: str | int) -> Self:
        """Run the jobs that have this `key` one at a time, in the order dispatched."""
        return self._with(sequence_key=key)

    def sequence_on_burial(self, action: OnBurial) -> Self:
        """Whether the rest of its sequence waits ("hold") or goes on if this job is buried."""
        return self._with(sequence_on_burial=action)

    def rate_limit(
        self,
        max: int | Sequence[RateLimitForm],
        window: Duration | None = None,
        key: str | None = None,
    ) -> Self:
        """Start at most `max` such jobs in any `window`, per handler unless `key` is given.

        For several limits, give only a list of `(max, window)` or `(max, window, key)`.
        """
        is_list = isinstance(max, Sequence) and window is None and key is None
        return self._with(rate_limit=max if is_list else (max, window, key))

    def concurrency_group(self, name: str, limit: int | None = None) -> Self:
        """Run at most `limit` jobs of this group at once, across all workers."""
        return self._with(concurrency_group=name, concurrency_limit=limit)

    def concurrency_limits(self, limits: Mapping[str, int]) -> Self:
        """Run only while each of these groups has room. `limits` is by the group's name."""
        return self._with(concurrency_limits=limits)

    def cost_units(self, units: int) -> Self:
        """Say how much of a queue's or a group's cost budget the job takes while it runs."""
        return self._with(cost_units=units)

    def chunk_size(self, size: int) -> Self:
        """Give `handle_many` up to this many jobs at once."""
        return self._with(chunk_size=size)

    def chunk_wait(self, wait: Duration) -> Self:
        """Start a chunk that is not full once its oldest job has been due for this long."""
        return self._with(chunk_wait=wait)

    def chunk_key(self, key: str | int) -> Self:
        """Share a chunk only with jobs that have this key."""
        return self._with(chunk_key=key)


class PendingJob(SingleJobBuilder[JobHandle[R]]):
    """A job that has not been written yet. End it with `dispatch()`."""

    def __init__(self, core: DispatchCore | None, job: Job | str, payload: object = None) -> None:
        super().__init__(core)
        self._job = job
        self._payload = payload
        self._submission: Submission | None = None  # it outlives a cancelled `adispatch`

    def id(self) -> int:
        """Dispatch the job, and give its id."""
        return self.dispatch().id

    async def aid(self) -> int:
        """`id`, without blocking the event loop."""
        return (await self.adispatch()).id

    def _draft(self) -> Draft:
        return draft(self._core, self._job, self._payload, self._options)

    def _is_sent(self) -> bool:
        return self._sent is not None or bool(self._submission and not self._submission.error)

    def _send(self, connection: object) -> JobHandle[R]:
        if self._submission and not self._submission.error:
            return self._submission.result()
        return self._core.dispatcher.send(self._draft(), connection)

    async def _asend_once(self) -> JobHandle[R]:
        if not (submission := self._submit_once()):
            return await super()._asend_once()
        self._sent = await submission.aresult()
        return self._sent

    def _submit_once(self) -> Submission | None:
        """None if it cannot join a group commit, or another thread is writing it."""
        dispatcher = self._core.dispatcher
        if not (dispatcher.can_submit(self._connection) and self._sending.acquire(blocking=False)):
            return None
        try:
            if self._sent is None and (self._submission is None or self._submission.error):
                drafted = self._draft()
                self._submission = dispatcher.submit(drafted) if can_share(drafted) else None
            return self._submission if self._sent is None else None
        finally:
            self._sending.release()

    def __repr__(self) -> str:
        name = self._job if isinstance(self._job, str) else type(self._job).__name__
        return f"<PendingJob {name}>"


class Parts(NamedTuple):
    job: Job | str
    payload: object
    options: CheckedOptions
    connection: object


def parts_of(job: Job | str | PendingJob, payload: object = None) -> Parts:
    """What a job consists of, so that a pending one goes wherever any other does."""
    if not isinstance(job, PendingJob):
        return Parts(job, payload, {}, None)
    job._accounted_for = True
    job._check_unsent()
    if payload is not None:
        raise OptionError("a pending job has its payload already; give its options as keywords")
    return Parts(job._job, job._payload, job._options, job._connection)


class ConditionalJob(SingleJobBuilder[JobHandle[R] | None]):
    """What `pending_if` gives: like a `PendingJob`, but with no job if the condition failed."""

    def __init__(self, core: DispatchCore, job: Job | None) -> None:
        super().__init__(core)
        self._job = job

    def id(self) -> int | None:
        """Dispatch the job and give its id, or give None if the condition failed."""
        handle = self.dispatch()
        return None if handle is None else handle.id

    def _send(self, connection: object) -> JobHandle[R] | None:
        if self._job is None:
            return None
        drafted = draft(self._core, self._job, None, self._options)
        return self._core.dispatcher.send(drafted, connection)

    def __repr__(self) -> str:
        return (
            "<ConditionalJob>"
            if self._job is None
            else f"<ConditionalJob {type(self._job).__name__}>"
        )
