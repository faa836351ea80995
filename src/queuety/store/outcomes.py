"""Recording how attempts ended."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from queuety.errors import UnknownHandler
from queuety.jobs.attempts import HOOK_OWNER, Ending, Failure, Outcome
from queuety.store import controls
from queuety.store.failures import OwedHook
from queuety.store.moves import Move, when_due
from queuety.store.sql import NOW, param, update_rows
from queuety.store.states import LOCK_JOBS, JobRow, State
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction
from queuety.store.transition import apply

UNKNOWN_HANDLER_PATIENCE = 3600
MOST_LEARNED_DEMANDS = 4
BURIED_BY_HAND = Failure("Bury", "buried by hand")

_COMPLETE_PLAIN = (
    update_rows(jobs)
    .where(jobs.c.claim == param("fence", jobs.c.claim), jobs.c.watched == 0)
    .values(state=State.COMPLETED, sort_key=NOW, finished_at=NOW, claim=None)
)


class Recorded(NamedTuple):
    moves: list[Move]  # all but the plain completions
    hooks: list[OwedHook]


def record(tx: Transaction, outcomes: Sequence[Outcome]) -> Recorded:
    """An outcome counts only if its claim still stands, so recording twice is harmless."""
    remaining = {(outcome.id, outcome.claim): outcome for outcome in _complete_plain(tx, outcomes)}
    rows = [JobRow(*row) for row in tx.rows(LOCK_JOBS, ids={job_id for job_id, _ in remaining})]
    stops = controls.read(tx).stops if any(job.watched for job in rows) else {}
    moves = []
    for job in rows:
        if outcome := remaining.get((job.id, job.claim or 0)):
            move = _obey(stops.get(job.id), _decide(tx, job, outcome), outcome)
            move.spent, move.has_failed_hook = outcome.spent, outcome.has_failed_hook
            if move.started and job.options.unknown_since:  # a later deploy gets its own hour
                move.policy = replace(job.options, unknown_since=None).encode_replacement()
            moves.append(move)
    return Recorded(moves, apply(tx, moves))


def _complete_plain(tx: Transaction, outcomes: Sequence[Outcome]) -> list[Outcome]:
    """The fast path: one UPDATE a claim. Gives the outcomes that need the whole transition."""
    remaining, by_claim = [], defaultdict(list)
    for outcome in outcomes:
        if outcome.plain and outcome.result is None:
            by_claim[outcome.claim].append(outcome)
        else:
            remaining.append(outcome)
    for claim, plain in by_claim.items():
        if tx.run(_COMPLETE_PLAIN, ids=[outcome.id for outcome in plain], fence=claim) < len(plain):
            remaining += plain  # one has gained a dependant since its claim, or was taken from us
    return remaining


def _decide(tx: Transaction, job: JobRow, outcome: Outcome) -> Move:
    is_last = job.attempts >= job.max_attempts
    match outcome.ending:
        case Ending.COMPLETED:
            return Move(job, State.COMPLETED, result=outcome.result, note=outcome.note)
        case Ending.SKIPPED:
            return Move(job, State.SKIPPED, note=outcome.note)
        case Ending.FAILED if not is_last:
            backoff = job.options.backoff or tx.store.settings.retry_backoff
            pause = 0 if outcome.retry_at_once else backoff.after(job.attempts)
            return replace(when_due(job, tx.now + pause, tx.now), failure=outcome.failure)
        case Ending.INTERRUPTED if not is_last or job.owner == HOOK_OWNER:  # a hook may repeat
            return Move(job, State.READY, refund=True)
        case Ending.FAILED | Ending.INTERRUPTED | Ending.GAVE_UP:
            return Move(job, State.BURIED, failure=outcome.failure)
        case Ending.DEFERRED:
            return replace(when_due(job, tx.now + outcome.delay, tx.now), refund=True)
        case Ending.PARKED:
            return _park(job, outcome)
        case Ending.UNKNOWN:
            return _wait_for_deploy(job, tx.now)
        case Ending.HANDED_BACK:
            move = Move(job, State.READY, refund=True, started=False)
            return replace(move, policy=outcome.policy, max_attempts=outcome.max_attempts)


def _obey(stop: int | None, move: Move, outcome: Outcome) -> Move:
    """A request to cancel or bury wins, unless the work got done first."""
    if stop is None or move.state in (State.COMPLETED, State.SKIPPED):
        return move
    unspent = outcome.ending in (Ending.HANDED_BACK, Ending.PARKED, Ending.UNKNOWN)
    failure = BURIED_BY_HAND if stop == State.BURIED else None
    return Move(move.job, State(stop), started=move.started, refund=unspent, failure=failure)


def _park(job: JobRow, outcome: Outcome) -> Move:
    """From now on the claim asks for what the middleware was refused, so the job never spins."""
    demand = outcome.demand
    assert demand is not None
    others = [learned for learned in job.options.learned if learned.gate != demand.gate]
    policy = replace(job.options, learned=(*others, demand)[-MOST_LEARNED_DEMANDS:])
    return Move(
        job, State.HELD, started=False, refund=True, held_by=demand.gate, policy=policy.encode()
    )


def _wait_for_deploy(job: JobRow, now: float) -> Move:
    since = job.options.unknown_since or now
    if now - since >= UNKNOWN_HANDLER_PATIENCE:
        name = f"a hook of {job.handler}" if job.owner == HOOK_OWNER else job.handler
        failure = Failure.of(UnknownHandler(f"no worker has known {name!r} for an hour"))
        policy = replace(job.options, unknown_since=None).encode_replacement()
        return Move(job, State.BURIED, started=False, refund=True, failure=failure, policy=policy)
    due = now + min(max(now - since, 1), 60)
    policy = replace(job.options, unknown_since=since).encode_replacement()
    note = f"no worker has known the handler {job.handler!r} so far"
    return Move(job, State.DELAYED, due, started=False, refund=True, note=note, policy=policy)
