"""Acting on jobs and queues by hand."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import timedelta

from queuety import checks, store
from queuety.core import Core
from queuety.jobs.backoff import Duration
from queuety.jobs.options import JobRef, id_of_job
from queuety.limiter import Limiter

OnProgress = Callable[[int], object] | None


class Managing:
    _core: Core

    def retry(self, job_id: JobRef) -> None:
        """Take a buried or cancelled job back to pending."""
        self._core.store.write(store.manage.retry, id_of_job(job_id))

    def retry_buried(
        self,
        queue: str | None = None,
        *,
        handler: str | None = None,
        error: str | None = None,
        on_progress: OnProgress = None,
    ) -> int:
        """Retry the buried jobs that match, and give their number.

        `error` is the type of a job's last error. `on_progress` gets the count so far.
        """
        selection = _selection(queue, handler, error)
        return _total(store.sweeps.retry_buried(self._core.store, selection), on_progress)

    def delete_buried(
        self,
        queue: str | None = None,
        *,
        handler: str | None = None,
        error: str | None = None,
        on_progress: OnProgress = None,
    ) -> int:
        """Delete the buried jobs that match, and give their number."""
        selection = _selection(queue, handler, error)
        return _total(store.sweeps.delete_buried(self._core.store, selection), on_progress)

    def cancel(self, job_id: JobRef) -> bool:
        """Cancel a job, stopping it if it runs. False if it had completed or been cancelled."""
        return self._core.store.write(store.manage.cancel, id_of_job(job_id))

    def bury(self, job_id: JobRef) -> None:
        self._core.store.write(store.manage.bury, id_of_job(job_id))

    def delete(self, job_id: JobRef) -> None:
        self._core.store.write(store.manage.delete, id_of_job(job_id))

    def run_now(self, job_id: JobRef) -> None:
        """End a job's delay or backoff."""
        self._core.store.write(store.manage.run_now, id_of_job(job_id))

    def purge(
        self, days: float | timedelta | None = None, *, on_progress: OnProgress = None
    ) -> int:
        """Delete jobs that completed or were cancelled `days` ago, and give their number."""
        age = self._core.settings.retention_days if days is None else checks.days("days", days)
        return _total(store.sweeps.purge(self._core.store, age * 86400), on_progress)

    def recover(self) -> int:
        """Free the jobs of workers silent for `stale_timeout`, and give their number."""
        return self._core.store.write(store.recovery.recover)

    def pause(self, queue: str) -> None:
        self._core.store.write(store.controls.set_paused, checks.queue_name("queue", queue), True)

    def resume(self, queue: str) -> None:
        self._core.store.write(store.controls.set_paused, checks.queue_name("queue", queue), False)

    def flush(self, queue: str | None = None, *, on_progress: OnProgress = None) -> int:
        """Run jobs in this process until none is due, and give the number of attempts run."""
        from queuety.worker.flush import flush

        queues = "*" if queue is None else checks.name("queue", queue)
        return flush(self._core, queues, on_progress)

    def migrate(self) -> None:
        """Bring the schema up to date, whatever `auto_migrate` says."""
        self._core.store.migrate()

    def limiter(self, key: str | int, max: int, window: Duration) -> Limiter:
        """The window that `rate_limit` and `RateLimited` use under the same key."""
        return Limiter(self._core, key, max, window)


def _selection(queue: object, handler: object, error: object) -> store.sweeps.Selection:
    return store.sweeps.Selection(
        None if queue is None else checks.queue_name("queue", queue),
        None if handler is None else checks.name("handler", handler),
        None if error is None else checks.name("error", error),
    )


def _total(slices: Iterable[int], on_progress: OnProgress) -> int:
    total = 0
    for count in slices:
        total += count
        if on_progress:
            on_progress(total)
    return total
