"""Logging what jobs did: a line each while they are few, and a count when they are many."""

from __future__ import annotations

import logging
from math import inf

from queuety.events.listeners import JobEvent, Listeners
from queuety.jobs.attempts import HOOK_OWNER, Assignment, Ending, Outcome
from queuety.worker import logs
from queuety.worker.pool.pending_writes import Finished

LINES_A_SECOND = 20

logger = logging.getLogger("queuety.worker")


class JobLog:
    def __init__(self, listeners: Listeners) -> None:
        self._listeners = listeners
        self._second_ends_at = 0.0
        self._lines_left = 0
        self._unmentioned = 0
        self._unknown: set[str] = set()

    @property
    def due_at(self) -> float:
        return self._second_ends_at if self._unmentioned else inf

    def note(self, finished: Finished, now: float) -> None:
        if now >= self._second_ends_at:
            logs.enable_our_loggers()  # the program round an embedded worker may configure late
            self.sum_up()
            self._second_ends_at, self._lines_left = now + 1, LINES_A_SECOND
        if logger.isEnabledFor(logging.DEBUG):
            self._lines_left = len(finished)
        for job, outcome in finished:
            if outcome.plain and not self._lines_left:
                self._unmentioned += 1
            else:
                self._mention(job, outcome)

    def note_failures(self, finished: Finished) -> None:
        """Log failures whose executor died before it could log them."""
        for job, outcome in finished:
            if outcome.failure and outcome.ending is Ending.FAILED:
                error = outcome.failure.as_error()
                self._listeners.report_failure(job, error)
                if job.owner != HOOK_OWNER:
                    details = job.id, job.handler, job.queue, job.attempt, outcome.seconds
                    self._listeners.emit(
                        JobEvent("failed", *details, error)._with_payload(job.payload)
                    )

    def sum_up(self) -> None:
        if self._unmentioned:
            logger.info("%d more jobs completed", self._unmentioned)
            self._unmentioned = 0

    def _mention(self, job: Assignment, outcome: Outcome) -> None:
        if outcome.ending is Ending.UNKNOWN and (outcome.note or job.handler) not in self._unknown:
            self._unknown.add(outcome.note or job.handler)
            if outcome.note:
                logger.warning(
                    "This worker lacks %s, so jobs that need it are deferred", outcome.note
                )
            else:
                logger.warning("No handler here is named %r, so its jobs are deferred", job.handler)
        elif outcome.ending is Ending.COMPLETED and not self._lines_left:
            self._unmentioned += 1
        elif self._lines_left and (words := _in_words(outcome)):
            self._lines_left -= 1
            logger.info("%s %s", job.describe(), words, extra=job.log_fields())


def _in_words(outcome: Outcome) -> str | None:
    match outcome.ending:
        case Ending.COMPLETED:
            remark = f", but {outcome.note}" if outcome.note else ""
            return f"completed in {outcome.seconds:.3f} s{remark}"
        case Ending.SKIPPED:
            return f"was skipped: {outcome.note}"
        case Ending.DEFERRED:
            return f"is deferred for {outcome.delay:g} s"
        case Ending.INTERRUPTED:
            return "was stopped"
    return None
