"""Acting on jobs and queues by hand."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING

from queuety.app.bulk import OnProgress, total
from queuety.config.backoff import Duration
from queuety.core import Core
from queuety.jobs.ids import JobRef, id_of_job
from queuety.support import checks
from queuety.support.extras import require_posix
from queuety.support.threads import async_twin

if TYPE_CHECKING:
    from queuety.app.limiter import Limiter


class ManagementMethods:
    _core: Core

    def retry(self, job_id: JobRef) -> None:
        """Take a buried or cancelled job back to pending."""
        self._core.store.retry(id_of_job(job_id))

    def cancel(self, job_id: JobRef) -> bool:
        """Cancel a job, stopping it if it runs. False if it had completed or been cancelled."""
        return self._core.store.cancel(id_of_job(job_id))

    def bury(self, job_id: JobRef) -> None:
        """Give up on a pending job, or stop a running one and give up on it."""
        self._core.store.bury(id_of_job(job_id))

    def delete(self, job_id: JobRef) -> None:
        """Remove a job and its errors. A processing job is refused: cancel it first."""
        self._core.store.delete(id_of_job(job_id))

    def run_now(self, job_id: JobRef) -> None:
        """End a job's delay or backoff."""
        self._core.store.run_now(id_of_job(job_id))

    def purge(
        self, days: float | timedelta | None = None, *, on_progress: OnProgress = None
    ) -> int:
        """Delete jobs that completed or were cancelled `days` ago, and give their number.

        A job with `keep_for` goes by that instead, and a buried one by `buried_retention_days`.
        """
        age = self._core.settings.retention_days if days is None else checks.days("days", days)
        purged = total(self._core.store.purge(age), on_progress)
        while self._core.store.purge_streams():
            pass
        return purged

    def recover(self) -> int:
        """Free the jobs of workers silent for `stale_timeout`, and give their number."""
        return self._core.store.recover()

    def pause(self, queue: str) -> None:
        """Stop workers from starting this queue's jobs, once they hear. Running jobs finish."""
        self._core.store.set_paused(checks.queue_name("queue", queue), True)

    def resume(self, queue: str) -> None:
        """Let workers start the jobs of a paused queue again."""
        self._core.store.set_paused(checks.queue_name("queue", queue), False)

    def hold(self, key: str | int, duration: Duration) -> None:
        """Start no job whose rate limit or concurrency group has this key, for this long.

        `limiter` waits too. If the key is held already, the later end wins.
        """
        key = checks.key("the key of a hold", key)
        self._core.store.hold(key, checks.duration("the duration of a hold", duration))

    def release_hold(self, key: str | int) -> bool:
        """End a hold now. False if the key was not held."""
        return self._core.store.release_hold(checks.key("the key of a hold", key))

    def flush(self, queue: str | None = None, *, on_progress: OnProgress = None) -> int:
        """Run jobs in this process until none is due, and give the number of attempts run."""
        require_posix()
        from queuety.worker.flush import flush

        queues = "*" if queue is None else checks.name("queue", queue)
        return flush(self._core, queues, on_progress)

    def migrate(self) -> None:
        """Bring the schema up to date, whatever `auto_migrate` says."""
        self._core.store.schema.migrate()

    def limiter(self, key: str | int, max: int, window: Duration) -> Limiter:
        """The window that `rate_limit` and `RateLimited` use under the same key."""
        from queuety.app.limiter import Limiter

        return Limiter(self._core, key, max, window)

    aretry = async_twin(retry)
    acancel = async_twin(cancel)
    abury = async_twin(bury)
    adelete = async_twin(delete)
    arun_now = async_twin(run_now)
    apurge = async_twin(purge)
    arecover = async_twin(recover)
    apause = async_twin(pause)
    aresume = async_twin(resume)
    ahold = async_twin(hold)
    arelease_hold = async_twin(release_hold)
    aflush = async_twin(flush)
    amigrate = async_twin(migrate)
