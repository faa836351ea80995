"""Recording how attempts ended."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from typing import Any, NamedTuple

from msgspec.structs import replace
from sqlalchemy import ColumnElement, literal, null

from queuety.errors import ConfigurationError, JobTimeout, UnknownHandler, WorkerLost
from queuety.jobs.attempts import HOOK_OWNER, Ending, Failure, Outcome
from queuety.store.cluster import controls
from queuety.store.db.pipeline import Result
from queuety.store.db.sql import NOW, param
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.failures import OwedHook
from queuety.store.jobs.job_update import JobUpdate
from queuety.store.jobs.state_change import StateChange, when_due
from queuety.store.jobs.states import LOCK_JOBS, JobRow, State
from queuety.store.jobs.transition import apply
from queuety.store.limits import holds, permits
from queuety.store.schema.tables import jobs
from queuety.store.sequences import leaving

UNKNOWN_HANDLER_PATIENCE = 3600
MOST_LEARNED_DEMANDS = 4
BURIED_BY_HAND = Failure("Bury", "buried by hand")
LOCK_ON_OFFER = "its lock, which is on offer to another job"

# What a plain job's completion writes.
COMPLETED: dict[str, ColumnElement[Any]] = {
    "state": literal(State.COMPLETED, jobs.c.state.type),
    "sort_key": NOW,
    "finished_at": NOW,
    "claim": null(),
}
_COMPLETE_PLAIN = JobUpdate(
    (jobs.c.claim == param("fence", jobs.c.claim)) & (jobs.c.watched == 0), **COMPLETED
)


class Recorded(NamedTuple):
    changes: list[StateChange]  # all but the plain completions
    hooks: list[OwedHook]


def record(tx: Transaction, outcomes: Sequence[Outcome]) -> Recorded:
    """An outcome counts only if its claim still stands, so recording twice is harmless."""
    quick: list[Outcome] = []
    others: list[Outcome] = []
    for each in outcomes:
        (quick if _is_quick(each) else others).append(each)
    missed = complete_plain(tx, quick)
    locked, held = _lock(tx, others)
    if not_plain_after_all := missed():
        others += not_plain_after_all
        locked, held = _lock(tx, others)
    remaining = {(outcome.id, outcome.claim): outcome for outcome in others}
    rows = [JobRow(*row) for row in locked.rows]
    _leave_sequences(tx, quick, unfinished={job.id for job in rows if job.state != State.COMPLETED})
    stops = controls.read(tx).stops if any(job.watched for job in rows) else {}
    changes = []
    held_keys = []
    for job in rows:
        if outcome := remaining.get((job.id, job.claim or 0)):
            change = _obey(stops.get(job.id), _decide(tx, job, outcome), outcome)
            change.spent, change.has_failed_hook = outcome.spent, outcome.has_failed_hook
            if change.started or outcome.leaves_chunks:
                change.policy = _policy_after_attempt(job, outcome)
            changes.append(change)
            held_keys += [outcome.holds] if outcome.holds else []
    holds.place(tx, held_keys)
    return Recorded(changes, apply(tx, changes, held))


def is_plain(outcome: Outcome) -> bool:
    """Whether `complete_plain` alone can record it."""
    return outcome.plain and outcome.result is None


def complete_plain(tx: Transaction, outcomes: Sequence[Outcome]) -> Callable[[], list[Outcome]]:
    """The fast path: one UPDATE a claim, sent without waiting.

    Gives a function that gives the outcomes which need the whole transition after all. One of their
    jobs has gained a dependant since its claim, or was taken from us.
    """
    by_claim = defaultdict(list)
    for outcome in outcomes:
        by_claim[outcome.claim].append(outcome)
    sent = [
        (_COMPLETE_PLAIN.send(tx, {outcome.id for outcome in alike}, fence=claim), alike)
        for claim, alike in by_claim.items()
    ]
    return lambda: [each for done, alike in sent if done.count < len(alike) for each in alike]


def _is_quick(outcome: Outcome) -> bool:
    return outcome.result is None and (outcome.plain or outcome.sequence is not None)


def _leave_sequences(tx: Transaction, quick: Sequence[Outcome], unfinished: Set[int]) -> None:
    """For the jobs that the fast path has completed. Leaving twice is harmless."""
    keys = {each.id: each.sequence for each in quick if each.sequence and each.id not in unfinished}
    if keys:
        leaving.leave(tx, keys, claimed=set(keys.values()))


def _lock(tx: Transaction, outcomes: Sequence[Outcome]) -> tuple[Result, Result]:
    """Their jobs, and then the permits of those."""
    job_ids = {outcome.id for outcome in outcomes}
    locked = tx.send_query(LOCK_JOBS, ids=job_ids), permits.lock_held(tx, job_ids)
    if job_ids:
        tx.send_for_now()
    return locked


def _decide(tx: Transaction, job: JobRow, outcome: Outcome) -> StateChange:
    is_last = job.attempts >= job.max_attempts
    match outcome.ending:
        case Ending.COMPLETED:
            return StateChange(job, State.COMPLETED, result=outcome.result, note=outcome.note)
        case Ending.SKIPPED:
            return StateChange(job, State.SKIPPED, note=outcome.note)
        case Ending.FAILED if outcome.retry_payload or not is_last:
            change = when_due(job, tx.now + _pause_before_retry(tx, job, outcome), tx.now)
            if outcome.retry_payload:
                change.payload, change.max_attempts = outcome.retry_payload, job.max_attempts + 1
            return replace(change, failure=outcome.failure, queue=outcome.retry_queue)
        # A hook may repeat, and a provisional job has not begun.
        case Ending.INTERRUPTED if (
            not is_last or job.owner == HOOK_OWNER or job.options.provisional
        ):
            return StateChange(job, State.READY, refund=True)
        case Ending.FAILED | Ending.INTERRUPTED | Ending.GAVE_UP:
            return StateChange(job, State.BURIED, failure=outcome.failure)
        case Ending.DEFERRED:
            return replace(when_due(job, tx.now + outcome.delay, tx.now), refund=True)
        case Ending.PARKED if outcome.delay:  # a chunk keeps the time that it has gathered for
            change = StateChange(job, State.DELAYED, started=False, refund=True)
            return replace(change, wake_at=tx.now + outcome.delay, note=LOCK_ON_OFFER)
        case Ending.PARKED:
            return _park(job, outcome)
        case Ending.UNKNOWN:
            return _wait_for_deploy(job, tx.now, outcome.note)
        case Ending.HANDED_BACK:
            change = StateChange(job, State.READY, refund=True, started=False)
            if outcome.delay:
                change.state, change.available_at = State.DELAYED, tx.now + outcome.delay
                change.note = "a process died under it, so it waits its turn to run alone"
            return replace(change, policy=outcome.policy, max_attempts=outcome.max_attempts)


def _pause_before_retry(tx: Transaction, job: JobRow, outcome: Outcome) -> float:
    if outcome.retry_delay is not None:
        return outcome.retry_delay
    backoff = job.options.backoff or tx.store.settings.retry_backoff
    return 0 if outcome.retry_at_once else backoff.after(job.attempts)


def _policy_after_attempt(job: JobRow, outcome: Outcome) -> str | None:
    """None if it stays as it is. A later deploy gets its own hour for an unknown handler."""
    policy = job.options
    suspect = _is_suspect(job, outcome)
    size = 1 if policy.chunk_size and _must_run_alone(outcome) else policy.chunk_size
    if suspect == policy.suspect and size == policy.chunk_size and not policy.unknown_since:
        return None
    return replace(
        policy, suspect=suspect, chunk_size=size, unknown_since=None
    ).encode_replacement()


def _must_run_alone(outcome: Outcome) -> bool:
    """Nobody can tell which job of a chunk made it crash or hang."""
    failure = outcome.failure if outcome.ending is Ending.FAILED else None
    is_fatal = failure is not None and failure.type in (WorkerLost.__name__, JobTimeout.__name__)
    return is_fatal or outcome.leaves_chunks


def _is_suspect(job: JobRow, outcome: Outcome) -> bool:
    failure = outcome.failure if outcome.ending is Ending.FAILED else None
    if not (failure and failure.type == WorkerLost.__name__):
        return job.options.suspect and outcome.ending is not Ending.DEFERRED
    # A job seldom kills a whole worker, so one with attempts to spare is first retried as usual.
    is_excused = outcome.retry_at_once and job.attempts == 1 and job.max_attempts > 2
    return job.options.suspect or not is_excused


def _obey(stop: int | None, change: StateChange, outcome: Outcome) -> StateChange:
    """A request to cancel or bury wins, unless the work got done first."""
    if stop is None or change.state in (State.COMPLETED, State.SKIPPED):
        return change
    unspent = outcome.ending in (Ending.HANDED_BACK, Ending.PARKED, Ending.UNKNOWN)
    failure = BURIED_BY_HAND if stop == State.BURIED else None
    return StateChange(
        change.job, State(stop), started=change.started, refund=unspent, failure=failure
    )


def _park(job: JobRow, outcome: Outcome) -> StateChange:
    """From now on the claim asks for what the middleware was refused, so the job never spins."""
    demand = outcome.demand
    assert demand is not None
    others = [learned for learned in job.options.learned if learned.gate != demand.gate]
    policy = replace(job.options, learned=(*others, demand)[-MOST_LEARNED_DEMANDS:])
    if policy.chunk_gate(job.handler, job.queue):  # they gather again, and one waits for them all
        return StateChange(job, State.READY, started=False, refund=True, policy=policy.encode())
    return StateChange(
        job, State.HELD, started=False, refund=True, held_by=demand.gate, policy=policy.encode()
    )


def _wait_for_deploy(job: JobRow, now: float, missing_key: str | None) -> StateChange:
    since = job.options.unknown_since or now
    if now - since >= UNKNOWN_HANDLER_PATIENCE:
        name = f"a hook of {job.handler}" if job.owner == HOOK_OWNER else job.handler
        failure = Failure.of(
            ConfigurationError(f"no worker has had {missing_key} for an hour")
            if missing_key
            else UnknownHandler(f"no worker has known {name!r} for an hour")
        )
        policy = replace(job.options, unknown_since=None).encode_replacement()
        return StateChange(
            job, State.BURIED, started=False, refund=True, failure=failure, policy=policy
        )
    due = now + min(max(now - since, 1), 60)
    policy = replace(job.options, unknown_since=since).encode_replacement()
    lack = f"had {missing_key}" if missing_key else f"known the handler {job.handler!r}"
    note = f"no worker has {lack} so far"
    return StateChange(
        job, State.DELAYED, due, started=False, refund=True, note=note, policy=policy
    )
