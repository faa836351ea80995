"""Calling listeners and log handlers beside a job, on a clock of their own."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence

from queuety.events.listeners import JobEvent
from queuety.jobs.attempts import HOOK_OWNER, Assignment, Ending, Outcome
from queuety.worker import logs
from queuety.worker.executor.attempt import Attempt
from queuety.worker.executor.chunks import JobEnd
from queuety.worker.executor.interrupts import Interrupt, disarm

logger = logging.getLogger("queuety.worker")


def is_heard(attempt: Attempt, event: str) -> bool:
    return event in attempt.core.listeners.by_event and attempt.assignment.owner != HOOK_OWNER


def are_due_after(attempt: Attempt, outcome: Outcome) -> bool:
    """Listeners are not told of a stop that was no fault of the job's."""
    if outcome.ending <= Ending.SKIPPED:
        return is_heard(attempt, "completed")
    return outcome.ending in (Ending.FAILED, Ending.GAVE_UP)


def announce_start(attempt: Attempt, interrupt: Interrupt) -> None:
    def announce() -> None:
        for job in attempt.assignment.jobs:
            _emit(attempt, job, "started")

    _call_within_limit(attempt, interrupt, announce)
    attempt.restart_clock()
    attempt.callbacks = None  # last, so that a timeout meant for them cannot stop the job


def announce_ends(attempt: Attempt, interrupt: Interrupt, ends: Sequence[JobEnd]) -> None:
    def announce() -> None:
        for job, outcome, error in ends:
            if error is not None:
                logs.enable_our_loggers()
                attempt.core.listeners.report_failure(job, error)
            _emit(attempt, job, "completed" if error is None else "failed", outcome.seconds, error)

    _call_within_limit(attempt, interrupt, announce)


def _emit(
    attempt: Attempt,
    job: Assignment,
    event: str,
    seconds: float | None = None,
    error: BaseException | None = None,
) -> None:
    if is_heard(attempt, event):
        told = JobEvent(event, job.id, job.handler, job.queue, job.attempt, seconds, error)
        attempt.core.listeners.emit(told._with_payload(job.payload))


def _call_within_limit(attempt: Attempt, interrupt: Interrupt, work: Callable[[], None]) -> None:
    """They get `max_execution_time`. Past that they are stopped, and the job is not blamed."""
    stand_in = attempt.begin_callbacks()
    try:
        try:
            stand_in.interrupt = interrupt
            stand_in.raise_if_stopped()
            work()
        finally:
            disarm(stand_in, interrupt)
    except BaseException as error:
        why = stand_in.stop_error() if stand_in.stop else type(error).__name__
        logger.warning("A callback for job %d was stopped: %s", attempt.id, why, exc_info=error)
