"""How an attempt ended."""

from __future__ import annotations

from time import monotonic

from queuety.errors import Bury, Defer, JobTimeout, PayloadError, WorkerLost
from queuety.jobs.attempts import (
    HOOK_OWNER,
    MAX_MESSAGE_LENGTH,
    Assignment,
    Ending,
    Failure,
    Outcome,
    storable,
)
from queuety.jobs.demands import hold_name
from queuety.jobs.handlers import Handler
from queuety.jobs.ids import is_run
from queuety.jobs.retries import Resubmit, Retry, cause_of
from queuety.serialization import MissingKey
from queuety.support.redaction import redact
from queuety.worker.executor.attempt import Attempt
from queuety.worker.executor.exception_groups import ungrouped
from queuety.worker.protocol import PlainCompletion, StopReason

_COMPLETED = Ending.COMPLETED  # reading a member from its enum is slow in Python 3.11


def plain_completion(attempt: Attempt) -> PlainCompletion | None:
    """A shortcut for `outcome_of`, if the job ran in time, raised nothing and returned nothing."""
    now, job = monotonic(), attempt.assignment
    attempt.check_deadline(now)
    has_more_to_say = attempt.stop or attempt.has_asked or attempt.spent or job.members
    if has_more_to_say or attempt.result is not None or not (job.plain and attempt.was_called):
        return None
    return PlainCompletion(job.id, job.claim, _COMPLETED, now - attempt.started)


def outcome_of(
    attempt: Attempt, handler: Handler | None, error: BaseException | None
) -> tuple[Outcome, BaseException | None]:
    """The outcome, and the exception to blame if it is a failure."""
    now, assignment = monotonic(), attempt.assignment
    attempt.check_deadline(now)
    if assignment.offered:
        attempt.decline_offers()
    outcome = Outcome(assignment.id, assignment.claim, Ending.COMPLETED, now - attempt.started)
    outcome.spent = attempt.spent
    if attempt.stop:
        error = _blame_stop(attempt, None if error is None else ungrouped(error))
        outcome.failure = Failure.of(_from_users_code(error))
        outcome.ending = Ending.FAILED if attempt.stop is StopReason.TIMEOUT else Ending.INTERRUPTED
    elif attempt.parked_at and not attempt.was_called:
        outcome.ending, outcome.demand, error = Ending.PARKED, attempt.parked_at, None
        outcome.delay = attempt.parked_for
    elif error is None:
        assert handler is not None
        _complete(attempt, handler, outcome)
    else:
        error = note_error(assignment, handler, error, outcome)
    return outcome, error


def note_error(
    job: Assignment, handler: Handler | None, error: BaseException, outcome: Outcome
) -> BaseException | None:
    """Make `outcome` that of a job which raised `error`. Gives the exception to blame, if any."""
    error = ungrouped(error)  # a middleware may have made a group of it
    if isinstance(error, MissingKey):
        outcome.ending, outcome.note = Ending.UNKNOWN, str(error)
        return None
    if isinstance(error, Defer):
        outcome.ending, outcome.delay = Ending.DEFERRED, error.seconds
        if error._holds:
            outcome.holds = {hold_name(key): seconds for key, seconds in error._holds.items()}
        return None
    is_final = isinstance(error, Bury) or job.owner == HOOK_OWNER
    gives_up = is_final or (handler is not None and not handler.retry_rule.allows(error))
    outcome.ending = Ending.GAVE_UP if gives_up else Ending.FAILED
    if isinstance(error, Retry):
        outcome.retry_delay, outcome.retry_queue = error.delay, error.queue
        outcome.retry_payload = error.payload if isinstance(error, Resubmit) else None
        error = cause_of(error)
    outcome.failure = Failure.of(_from_users_code(error))
    return error


def note_result(attempt: Attempt, handler: Handler, result: object, outcome: Outcome) -> None:
    if result is not None:
        try:
            is_step = is_run(attempt.assignment.owner)
            is_typed = is_step and not handler.takes_chunks  # its annotation describes a list
            encode = handler.encode_step_result if is_typed else handler.encode_result
            outcome.result = encode(result, attempt.core.settings.max_payload_bytes)
        except PayloadError as error:
            note = redact(f"its result could not be stored: {error}")
            outcome.note = storable(note, MAX_MESSAGE_LENGTH)
            outcome.forgo_fast_path()


def _from_users_code(error: BaseException) -> BaseException:
    """Drop the frames of ours that every traceback would begin with."""
    frames = error.__traceback__
    while frames and str(frames.tb_frame.f_globals.get("__name__")).startswith("queuety."):
        frames = frames.tb_next
    return BaseException.with_traceback(error, frames) if frames else error


def _complete(attempt: Attempt, handler: Handler, outcome: Outcome) -> None:
    if not attempt.was_called:
        outcome.ending = Ending.SKIPPED
        outcome.note = redact(attempt.skip_reason or "a middleware did not call next")
        return
    if not attempt.has_asked:
        outcome.plain, outcome.sequence = attempt.assignment.plain, attempt.assignment.sequence
    note_result(attempt, handler, attempt.result, outcome)


def _blame_stop(attempt: Attempt, raised: BaseException | None) -> BaseException:
    """A stopped job has not completed, whatever it did with the exception."""
    stop_error = attempt.stop_error()
    if attempt.stop is not StopReason.TIMEOUT:
        lost = WorkerLost(f"it was interrupted, because {stop_error}")
        return lost.with_traceback(raised.__traceback__ if raised else None)
    if type(raised) is JobTimeout:
        raised.args = stop_error.args  # a thread can only be sent the class
        return raised
    stop_error.__context__ = raised
    return stop_error.with_traceback(raised.__traceback__ if raised else None)
