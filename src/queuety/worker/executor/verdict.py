"""How an attempt ended."""

from __future__ import annotations

from time import monotonic

from queuety.errors import Bury, Defer, JobTimeout, PayloadError, WorkerLost
from queuety.jobs.attempts import HOOK_OWNER, MAX_MESSAGE_LENGTH, Ending, Failure, Outcome, storable
from queuety.jobs.payloads import encode_result
from queuety.worker.executor.attempt import Attempt
from queuety.worker.messages import StopReason


def judge(attempt: Attempt, error: BaseException | None) -> tuple[Outcome, BaseException | None]:
    """The outcome, and the exception to blame if it is a failure."""
    now, assignment = monotonic(), attempt.assignment
    attempt.check_deadline(now)
    outcome = Outcome(assignment.id, assignment.claim, Ending.COMPLETED, now - attempt.started)
    outcome.spent = attempt.spent
    if attempt.stop:
        error = _blame_stop(attempt, error)
        outcome.ending = Ending.FAILED if attempt.stop is StopReason.TIMEOUT else Ending.INTERRUPTED
    elif attempt.parked_at and not attempt.was_called:
        outcome.ending, outcome.demand, error = Ending.PARKED, attempt.parked_at, None
    elif error is None:
        _complete(attempt, outcome)
    elif isinstance(error, Defer):
        outcome.ending, outcome.delay, error = Ending.DEFERRED, error.seconds, None
    else:
        gives_up = isinstance(error, Bury) or assignment.owner == HOOK_OWNER
        outcome.ending = Ending.GAVE_UP if gives_up else Ending.FAILED
    if error is not None:
        outcome.failure = Failure.of(_from_users_code(error))
    return outcome, error


def _from_users_code(error: BaseException) -> BaseException:
    """Drop the frames of ours that every traceback would begin with."""
    frames = error.__traceback__
    while frames and str(frames.tb_frame.f_globals.get("__name__")).startswith("queuety."):
        frames = frames.tb_next
    return BaseException.with_traceback(error, frames) if frames else error


def _complete(attempt: Attempt, outcome: Outcome) -> None:
    if not attempt.was_called:
        outcome.ending = Ending.SKIPPED
        outcome.note = attempt.skip_reason or "a middleware did not call next"
        return
    if attempt.result is not None:
        try:
            outcome.result = encode_result(attempt.result, attempt.core.settings.max_payload_bytes)
        except PayloadError as error:
            outcome.note = storable(f"its result could not be stored: {error}", MAX_MESSAGE_LENGTH)
            return
    outcome.plain = attempt.assignment.plain and not attempt.has_asked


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
