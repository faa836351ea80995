"""Asking an app about its jobs, queues, limits and workers."""

from __future__ import annotations

from collections.abc import Iterable

from queuety import checks, store
from queuety.core import Core
from queuety.jobs.options import JobRef
from queuety.jobs.records import (
    Activity,
    BuriedGroup,
    HandlerMetrics,
    JobPage,
    JobRecord,
    JobStatus,
    LimitRecord,
    QueueRecord,
    Relatives,
    WorkerRecord,
)
from queuety.threads import in_thread

MOST_MINUTES = 366 * 1440


class Reporting:
    _core: Core

    def job(self, job_id: JobRef) -> JobRecord:
        return self._core.store.read(store.reports.job, checks.job_id(job_id))

    async def ajob(self, job_id: JobRef) -> JobRecord:
        return await in_thread(lambda: self.job(job_id))

    def jobs(
        self,
        status: JobStatus | str | None = None,
        queue: str | None = None,
        handler: str | None = None,
        limit: int = 100,
        *,
        before: JobRef | None = None,
    ) -> list[JobRecord]:
        """The newest jobs that match. For the next page, give the last of them as `before`."""
        return self._core.store.read(
            store.reports.find,
            *_filters(status, queue, handler),
            None if before is None else checks.job_id(before),
            checks.count("limit", limit),
        )

    def browse(
        self,
        status: JobStatus | str | None = None,
        queue: str | None = None,
        handler: str | None = None,
        limit: int = 50,
        *,
        cursor: str | None = None,
    ) -> JobPage:
        """A page of jobs, as quickly from a large table as from a small one.

        Unfinished jobs come in the order of their line, finished ones latest first, and with no
        `status` the newest first. A page may be short, even empty, and still have a cursor.
        """
        filters, limit = _filters(status, queue, handler), checks.count("limit", limit)
        return self._core.store.read(store.browsing.page, *filters, cursor, limit)

    def relatives(self, job_id: JobRef, limit: int = 100) -> Relatives:
        """The jobs that this one runs after, and those that run after it."""
        job_id, limit = checks.job_id(job_id), checks.count("limit", limit)
        return self._core.store.read(store.reports.relatives, job_id, limit)

    def buried_groups(self, limit: int = 1000) -> list[BuriedGroup]:
        """The latest `limit` buried jobs by handler and error, the largest group first."""
        return self._core.store.read(store.burials.groups, checks.count("limit", limit))

    def stats(self, queue: str | None = None, *, count_up_to: int | None = None) -> dict[str, int]:
        """Every status, with the number of jobs in it. Counting stops at `count_up_to`."""
        return self._core.store.read(store.counts.stats, _queue(queue), _cap(count_up_to))

    def queues(
        self,
        *,
        statuses: Iterable[JobStatus | str] = tuple(JobStatus),
        count_up_to: int | None = None,
    ) -> list[QueueRecord]:
        """Each queue, with its pending jobs counted, and those of the other `statuses`."""
        wanted = {JobStatus.PENDING, *map(_status, statuses)}
        counted = [status for status in JobStatus if status in wanted]
        return self._core.store.read(store.census.queues, counted, _cap(count_up_to))

    def limits(self, limit: int = 1000, *, count_up_to: int | None = None) -> list[LimitRecord]:
        """The locks, groups, windows, budgets and throttles in use."""
        limit = checks.count("limit", limit)
        return self._core.store.read(store.usage.limits, limit, _cap(count_up_to))

    def workers(self) -> list[WorkerRecord]:
        return self._core.store.read(store.census.enrolled_workers)

    def metrics(self, minutes: int = 60, queue: str | None = None) -> list[HandlerMetrics]:
        """Each handler's attempts in the last `minutes`, the busiest handler first."""
        return self._core.store.read(store.rollups.by_handler, _minutes(minutes), _queue(queue))

    def activity(self, minutes: int = 60, queue: str | None = None) -> list[Activity]:
        """The last `minutes` one by one, oldest first, and then the minute under way."""
        return self._core.store.read(store.rollups.by_minute, _minutes(minutes), _queue(queue))


def _filters(
    status: str | None, queue: str | None, handler: str | None
) -> tuple[JobStatus | None, str | None, str | None]:
    return (
        None if status is None else _status(status),
        _queue(queue),
        None if handler is None else checks.name("handler", handler),
    )


def _status(status: str) -> JobStatus:
    return JobStatus(checks.choice("status", status, JobStatus))


def _queue(queue: str | None) -> str | None:
    return None if queue is None else checks.queue_name("queue", queue)


def _cap(count_up_to: int | None) -> int | None:
    return None if count_up_to is None else checks.count("count_up_to", count_up_to)


def _minutes(minutes: int) -> int:
    if checks.count("minutes", minutes) > MOST_MINUTES:
        raise checks.refusal("minutes", f"at most {MOST_MINUTES}, which is a year", minutes)
    return minutes
