"""Asking an app about its jobs, queues, limits and workers."""

from __future__ import annotations

from queuety import checks, store
from queuety.core import Core
from queuety.jobs.options import JobRef
from queuety.jobs.records import JobRecord, JobStatus, LimitRecord, QueueRecord, WorkerRecord
from queuety.threads import in_thread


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
            None if status is None else JobStatus(checks.choice("status", status, JobStatus)),
            None if queue is None else checks.queue_name("queue", queue),
            None if handler is None else checks.name("handler", handler),
            None if before is None else checks.job_id(before),
            checks.count("limit", limit),
        )

    def stats(self, queue: str | None = None) -> dict[str, int]:
        """Every status, with the number of jobs in it."""
        only = None if queue is None else checks.queue_name("queue", queue)
        counts = [found.counts for found in self.queues() if only in (None, found.name)]
        return {status.value: sum(count[status] for count in counts) for status in JobStatus}

    def queues(self) -> list[QueueRecord]:
        return self._core.store.read(store.census.queues)

    def limits(self, limit: int = 1000) -> list[LimitRecord]:
        """The locks, groups, windows, budgets and throttles in use."""
        return self._core.store.read(store.census.limits, checks.count("limit", limit))

    def workers(self) -> list[WorkerRecord]:
        return self._core.store.read(store.census.enrolled_workers)
