"""Finding claims that nobody is working on."""

from __future__ import annotations

from collections.abc import Mapping

from sqlalchemy import select

from queuety.errors import WorkerLost
from queuety.jobs.attempts import Ending, Failure, Outcome
from queuety.jobs.policy import decode_policy
from queuety.store import outcomes, workers
from queuety.store.states import State
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction

_WORKER_LOST = Failure.of(WorkerLost("its worker fell silent for longer than stale_timeout"))
_CLAIMS = select(jobs.c.id, jobs.c.claim, jobs.c.worker_id, jobs.c.policy).where(
    jobs.c.state == State.PROCESSING
)


def recover(tx: Transaction) -> int:
    """Fail the attempts of dead workers, and give their number."""
    workers.strike_off_expired(tx)
    claims = tx.rows(_CLAIMS)
    alive = workers.enrolled(tx)  # read second, so it has every worker whose claim we saw
    lost = [
        Outcome(job_id, claim, Ending.HANDED_BACK)
        if decode_policy(policy).provisional
        else Outcome(job_id, claim, Ending.FAILED, failure=_WORKER_LOST, retry_at_once=True)
        for job_id, claim, worker_id, policy in claims
        if worker_id not in alive
    ]
    return len(outcomes.record(tx, lost).moves)


def is_due(tx: Transaction) -> bool:
    claimants = {worker_id for _, _, worker_id, _ in tx.rows(_CLAIMS)}
    return bool(workers.expired(tx) or claimants - workers.enrolled(tx))


def has_silent_claimants(tx: Transaction, worker_id: int) -> bool:
    """Whether jobs are held by workers that have given no sign of life since this one started."""
    claimants = {claimant for _, _, claimant, _ in tx.rows(_CLAIMS)}
    return bool(claimants - workers.seen_since_start_of(tx, worker_id))


def unheard_claims(tx: Transaction, worker_id: int, held: Mapping[int, int]) -> list[Outcome]:
    """Claims of ours that were committed, though the connection broke before it could say so."""
    return [
        Outcome(job_id, claim, Ending.HANDED_BACK)
        for job_id, claim, claimant, _ in tx.rows(_CLAIMS)
        if claimant == worker_id and held.get(job_id) != claim
    ]
