"""Asking an app about its jobs, queues, limits and workers."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from typing import Unpack

from queuety.core import Core
from queuety.jobs.ids import JobRef, id_of_job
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
from queuety.jobs.selection import FurtherFilter, JobFilter, Selection, check_status
from queuety.support import checks
from queuety.support.threads import async_twin

MOST_MINUTES = 366 * 1440


class QueryMethods:
    _core: Core

    def job(self, job_id: JobRef) -> JobRecord:
        """All that is known of one job. Raises `JobNotFound` if there is none."""
        return self._core.store.job(id_of_job(job_id))

    def jobs(
        self,
        status: JobStatus | str | None = None,
        queue: str | None = None,
        handler: str | None = None,
        limit: int = 100,
        *,
        before: JobRef | None = None,
        **filter: Unpack[FurtherFilter],
    ) -> list[JobRecord]:
        """The newest jobs that match. For the next page, give the last of them as `before`."""
        return self._core.store.find_jobs(
            Selection.of({"status": status, "queue": queue, "handler": handler, **filter}),
            None if before is None else id_of_job(before),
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
        **filter: Unpack[FurtherFilter],
    ) -> JobPage:
        """A page of jobs, as quickly from a large table as from a small one.

        With a `status`, unfinished jobs come in the order they will run and finished ones latest
        first. With none, or with a filter that has an index, the newest come first. A page may be
        short, even empty, and still have a cursor.
        """
        selection = Selection.of({"status": status, "queue": queue, "handler": handler, **filter})
        return self._core.store.page(selection, cursor, checks.count("limit", limit))

    def count_jobs(self, **filter: Unpack[JobFilter]) -> int:
        """The exact number of jobs that match."""
        return self._core.store.count_jobs(Selection.of(filter))

    def now(self) -> datetime:
        """The time by the database's clock, which is the one that `as_of` goes by."""
        return self._core.store.now()

    def relatives(self, job_id: JobRef, limit: int = 100) -> Relatives:
        """The jobs that this one runs after, and those that run after it."""
        job_id, limit = id_of_job(job_id), checks.count("limit", limit)
        return self._core.store.relatives(job_id, limit)

    def buried_groups(self, limit: int = 1000, *, by_message: bool = False) -> list[BuriedGroup]:
        """The latest `limit` buried jobs by handler and error, the largest group first.

        With `by_message`, every buried job is read, messages must agree too but for their numbers
        and ids, and `limit` is the most groups.
        """
        store, limit = self._core.store, checks.count("limit", limit)
        return store.buried_groups_by_message(limit) if by_message else store.buried_groups(limit)

    def stats(self, queue: str | None = None, *, count_up_to: int | None = None) -> dict[str, int]:
        """Every status, with the number of jobs in it. Counting stops at `count_up_to`."""
        return self._core.store.stats_by_status(_queue(queue), _cap(count_up_to))

    def queues(
        self,
        *,
        statuses: Iterable[JobStatus | str] = tuple(JobStatus),
        count_up_to: int | None = None,
    ) -> list[QueueRecord]:
        """Each queue, with its pending jobs counted, and those of the other `statuses`."""
        wanted = {JobStatus.PENDING, *(check_status("status", each) for each in statuses)}
        counted = [status for status in JobStatus if status in wanted]
        return self._core.store.queues(counted, _cap(count_up_to))

    def limits(self, limit: int = 1000, *, count_up_to: int | None = None) -> list[LimitRecord]:
        """The holds, locks, groups, windows, budgets and throttles in use."""
        limit = checks.count("limit", limit)
        return self._core.store.limits(limit, _cap(count_up_to))

    def workers(self) -> list[WorkerRecord]:
        """The registered workers, with the jobs that each holds."""
        return self._core.store.workers()

    def metrics(self, minutes: int = 60, queue: str | None = None) -> list[HandlerMetrics]:
        """Each handler's attempts in the last `minutes`, the busiest handler first."""
        return self._core.store.metrics_by_handler(_minutes(minutes), _queue(queue))

    def activity(self, minutes: int = 60, queue: str | None = None) -> list[Activity]:
        """The last `minutes` one by one, oldest first, and then the minute under way."""
        return self._core.store.metrics_by_minute(_minutes(minutes), _queue(queue))

    ajob = async_twin(job)
    ajobs = async_twin(jobs)
    abrowse = async_twin(browse)
    acount_jobs = async_twin(count_jobs)
    anow = async_twin(now)
    arelatives = async_twin(relatives)
    aburied_groups = async_twin(buried_groups)
    astats = async_twin(stats)
    aqueues = async_twin(queues)
    alimits = async_twin(limits)
    aworkers = async_twin(workers)
    ametrics = async_twin(metrics)
    aactivity = async_twin(activity)


def _queue(queue: str | None) -> str | None:
    return None if queue is None else checks.queue_name("queue", queue)


def _cap(count_up_to: int | None) -> int | None:
    return None if count_up_to is None else checks.count("count_up_to", count_up_to)


def _minutes(minutes: int) -> int:
    if checks.count("minutes", minutes) > MOST_MINUTES:
        raise checks.refusal("minutes", f"at most {MOST_MINUTES}, which is a year", minutes)
    return minutes
