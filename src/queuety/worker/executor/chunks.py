"""Running a chunk as one attempt, and giving each of its jobs an outcome of its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from queuety.errors import OptionError
from queuety.jobs.attempts import Assignment, Ending, Outcome
from queuety.jobs.chunks import once_returned, results_of
from queuety.jobs.handlers import Handler
from queuety.jobs.options import CheckedOptions
from queuety.worker.executor import outcomes
from queuety.worker.executor.attempt import Attempt


class JobEnd(NamedTuple):
    job: Assignment
    outcome: Outcome
    error: BaseException | None


class ChunkHandler(Handler):
    """Its "job", which middleware gets too, is the list of the chunk's jobs."""

    def __init__(self, handler: Handler, leader: Assignment) -> None:
        self.name, self.is_async = handler.name, handler.is_async
        self.failed_hook, self.retry_rule = handler.failed_hook, handler.retry_rule
        self._handler = handler
        self._assignments = leader.jobs
        self._jobs: dict[int, Any] = {}  # this and the others are by the job's id
        self._unreadable: dict[int, Exception] = {}
        self._results: dict[int, Any] = {}

    def restore(self, payload: str) -> list[Any]:
        """The jobs, oldest first. One that cannot be rebuilt fails by itself."""
        for job in sorted(self._assignments, key=lambda job: job.id):
            try:
                self._jobs[job.id] = self._handler.restore(job.payload)
            except Exception as error:
                self._unreadable[job.id] = error
        if not self._jobs:
            raise self._unreadable[self._assignments[0].id]
        return list(self._jobs.values())

    def options(self, job: list[Any]) -> CheckedOptions:
        return {}

    def middleware(self, job: list[Any]) -> Sequence[object]:
        return self._handler.middleware(job[0])

    def call(self, job: list[Any]) -> Any:
        ids = self._ids_of(job)
        self._results |= dict.fromkeys(ids)  # they have run, even if a middleware hides the error

        def note(returned: object) -> list[Any]:
            results = results_of(self.name, returned, len(ids))
            self._results.update(zip(ids, results, strict=True))
            return results

        return once_returned(self._handler.call_many(list(job)) if ids else None, note)

    def ends(self, attempt: Attempt, raised: BaseException | None) -> list[JobEnd]:
        attempt.result = None  # the list, which is no job's own result
        whole, error = outcomes.outcome_of(attempt, self._handler, raised)
        return [self._end_of(job, attempt, whole, error) for job in self._assignments]

    def _end_of(
        self, job: Assignment, attempt: Attempt, whole: Outcome, error: BaseException | None
    ) -> JobEnd:
        outcome = whole.shared_with(job)
        if job.id in self._unreadable:
            result = self._unreadable[job.id]
        elif whole.ending is not Ending.COMPLETED:
            return JobEnd(job, outcome, error)
        elif job.id not in self._results:
            outcome.ending, outcome.note = Ending.SKIPPED, "a middleware left it out of its chunk"
            return JobEnd(job, outcome, None)
        else:
            result = self._results[job.id]
        outcome = Outcome(job.id, job.claim, Ending.COMPLETED, whole.seconds)
        if isinstance(result, BaseException):
            return JobEnd(job, outcome, outcomes.note_error(job, self._handler, result, outcome))
        outcome.plain = job.plain and not attempt.has_asked
        outcomes.note_result(attempt, self._handler, result, outcome)
        return JobEnd(job, outcome, None)

    def _ids_of(self, jobs: object) -> list[int]:
        """A middleware may pass on some of the jobs, or a replacement for each."""
        by_identity = {id(job): job_id for job_id, job in self._jobs.items()}
        if isinstance(jobs, list | tuple):
            if len(by_identity) == len(self._jobs) and all(id(job) in by_identity for job in jobs):
                return [by_identity[id(job)] for job in jobs]
            if len(jobs) == len(self._jobs):
                return list(self._jobs)
        raise OptionError(
            f"a middleware of {self.name} must give next() a list: "
            "some of the jobs of the chunk, or a replacement for each"
        )


def ends_of_chunk(
    attempt: Attempt, handler: Handler | None, raised: BaseException | None
) -> list[JobEnd]:
    """How each job ended. The leader's outcome comes first, and carries the others."""
    if isinstance(handler, ChunkHandler):
        ends = handler.ends(attempt, raised)
    else:  # its module could not be imported
        whole, error = outcomes.outcome_of(attempt, handler, raised)
        ends = [JobEnd(job, whole.shared_with(job), error) for job in attempt.assignment.jobs]
    ends[0].outcome.members = tuple(end.outcome for end in ends[1:])
    return ends
