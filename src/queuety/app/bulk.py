"""Acting on all the jobs that match a filter."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any, Unpack

from msgspec.structs import replace

from queuety.config.backoff import Duration
from queuety.core import Core
from queuety.errors import JobStateError, OptionError
from queuety.jobs.options import Priority, check_option
from queuety.jobs.records import JobStatus
from queuety.jobs.selection import JobFilter, Selection
from queuety.support import checks
from queuety.support.threads import async_twin

if TYPE_CHECKING:
    from queuety.store.jobs.bulk_actions import Matches

OnProgress = Callable[[int], object] | None

# The statuses that each call can act on.
STATUSES = {
    "cancel": (JobStatus.PENDING, JobStatus.PROCESSING, JobStatus.BURIED),
    "retry": (JobStatus.BURIED, JobStatus.CANCELLED),
    "delete": (JobStatus.PENDING, JobStatus.COMPLETED, JobStatus.BURIED, JobStatus.CANCELLED),
    "update": (JobStatus.PENDING,),
}


class BulkOptions(JobFilter, total=False):
    """The keywords of a bulk call: the filter, and these."""

    expect: int | None  # refuse if more than this many match
    dry_run: bool  # change nothing, and give the number that match
    on_progress: OnProgress  # gets the number changed so far


class BulkMethods:
    _core: Core

    def cancel_jobs(self, **options: Unpack[BulkOptions]) -> int:
        """Cancel the pending, running and buried jobs that match, and give their number."""
        return self._act("cancel", options, lambda matches: matches.cancel())

    def retry_jobs(self, **options: Unpack[BulkOptions]) -> int:
        """Retry the jobs that match, and give their number: buried ones, unless `status` says."""
        return self._act("retry", options, lambda matches: matches.retry())

    def delete_jobs(self, **options: Unpack[BulkOptions]) -> int:
        """Delete the jobs that match and are not running, and give their number."""
        return self._act("delete", options, lambda matches: matches.delete())

    def update_jobs(
        self,
        *,
        to_queue: str | None = None,
        to_priority: Priority | int | str | None = None,
        to_delay: Duration | datetime | None = None,
        **options: Unpack[BulkOptions],
    ) -> int:
        """Change the queue, priority or delay of matching pending jobs, and give their number."""
        given = {"queue": to_queue, "priority": to_priority, "delay": to_delay}
        changes = {
            name: check_option(name, f"to_{name}", value)
            for name, value in given.items()
            if value is not None
        }
        if not changes:
            raise OptionError("update_jobs needs a change: give to_queue, to_priority or to_delay")
        return self._act("update", options, lambda matches: matches.update(**changes))

    def retry_buried(
        self,
        queue: str | None = None,
        *,
        handler: str | None = None,
        error: str | None = None,
        on_progress: OnProgress = None,
    ) -> int:
        """`retry_jobs` for buried jobs, which needs no filter."""
        return self.retry_jobs(
            status="buried", queue=queue, handler=handler, error=error, on_progress=on_progress
        )

    def delete_buried(
        self,
        queue: str | None = None,
        *,
        handler: str | None = None,
        error: str | None = None,
        on_progress: OnProgress = None,
    ) -> int:
        """`delete_jobs` for buried jobs, which needs no filter."""
        return self.delete_jobs(
            status="buried", queue=queue, handler=handler, error=error, on_progress=on_progress
        )

    acancel_jobs = async_twin(cancel_jobs)
    aretry_jobs = async_twin(retry_jobs)
    adelete_jobs = async_twin(delete_jobs)
    aupdate_jobs = async_twin(update_jobs)
    aretry_buried = async_twin(retry_buried)
    adelete_buried = async_twin(delete_buried)

    def _act(
        self, verb: str, options: Mapping[str, Any], change: Callable[[Matches], Iterable[int]]
    ) -> int:
        for name in options.keys() - BulkOptions.__annotations__.keys():
            raise OptionError(checks.unknown("keyword", name, BulkOptions.__annotations__))
        given = dict(options)
        expect, dry_run = given.pop("expect", None), given.pop("dry_run", False)
        on_progress = given.pop("on_progress", None)
        if expect is not None:
            checks.count("expect", expect, least=0)
        matches = self._matches(verb, Selection.of(given))
        if expect is not None and len(matches) > expect:
            raise JobStateError(
                f"the number of jobs that match is {len(matches)}, and no more than {expect} "
                "was expected, so nothing was changed"
            )
        return len(matches) if dry_run else total(change(matches), on_progress)

    def _matches(self, verb: str, selection: Selection) -> Matches:
        return self._core.store.matches(_narrowed(verb, selection))


def total(slices: Iterable[int], on_progress: OnProgress) -> int:
    so_far = 0
    for count in slices:
        so_far += count
        if on_progress:
            on_progress(so_far)
    return so_far


def _narrowed(verb: str, selection: Selection) -> Selection:
    """To the statuses that the call acts on."""
    if selection.is_everything:
        raise OptionError(f"give a filter: with none, this would {verb} every job that it can")
    for status in selection.status or ():
        checks.choice(f"the status of the jobs to {verb}", status.value, STATUSES[verb])
    usual = [JobStatus.BURIED] if verb == "retry" else STATUSES[verb]
    return replace(selection, status=selection.status or frozenset(usual))
