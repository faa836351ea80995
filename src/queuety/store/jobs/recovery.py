"""Finding claims that nobody is working on."""

from __future__ import annotations

import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from enum import Enum, auto
from math import inf

from sqlalchemy import select

from queuety.errors import WorkerLost
from queuety.jobs.attempts import HOOK_OWNER, Ending, Failure, Outcome
from queuety.jobs.metrics import AttemptStats
from queuety.jobs.policy import decode_policy
from queuety.store.cluster import lost_workers, workers
from queuety.store.cluster.lost_workers import LostWorker
from queuety.store.db.sql import select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import newer_jobs, outcomes
from queuety.store.jobs.states import JobRow, State
from queuety.store.queries import metrics
from queuety.store.schema.tables import jobs

_STARTS = select_rows(jobs, jobs.c.id, jobs.c.started_at)
_TOKENS = select_rows(jobs, jobs.c.id, jobs.c.claim)
_CLAIMS = select(jobs.c.id, jobs.c.claim, jobs.c.worker_id, jobs.c.policy, jobs.c.owner).where(
    jobs.c.state == State.PROCESSING
)


class Contact(Enum):
    """A worker's own contact with the database, which is all that it knows of outages."""

    BROKEN = auto()  # lately, so others may not be back yet
    NEW = auto()  # never broken, but an outage may have ended just before it began
    ESTABLISHED = auto()  # unbroken for stale_timeout


def recover(tx: Transaction) -> int:
    """Fail the attempts of every expired worker, and give their number."""
    workers.remove_expired(tx, workers.expired(tx))
    return _fail_abandoned_attempts(tx)


def is_due(tx: Transaction, contact: Contact) -> bool:
    """Whether `recover_as_worker` has anything to do."""
    if contact is Contact.BROKEN:
        return False
    claimants = {claimant for _, _, claimant, _ in _known_claims(tx)}
    return any(_judge(tx, contact)) or bool(claimants - workers.registered(tx))


def recover_as_worker(tx: Transaction, contact: Contact) -> int:
    """Like `recover`, but it spares the workers that may only have been kept out by an outage."""
    if contact is Contact.BROKEN:
        return 0
    doubtful, dead = _judge(tx, contact)
    workers.note_overdue(tx, doubtful)
    workers.remove_expired(tx, dead)
    return _fail_abandoned_attempts(tx)


def _judge(tx: Transaction, contact: Contact) -> tuple[list[int], list[int]]:
    """The workers to note as overdue, and those to take for dead."""
    return ([], workers.expired(tx)) if contact is Contact.ESTABLISHED else workers.overdue(tx)


def _fail_abandoned_attempts(tx: Transaction) -> int:
    claims = _known_claims(tx)
    alive = workers.registered(tx)  # read second, so it has every worker whose claim we saw
    abandoned = [claim for claim in claims if claim[2] not in alive]
    dead = lost_workers.read(tx, {worker_id for _, _, worker_id, _ in abandoned})
    lost = [
        Outcome(job_id, claim, Ending.HANDED_BACK)
        if decode_policy(policy).provisional
        else Outcome(
            job_id, claim, Ending.FAILED, failure=_loss_of(dead.get(worker_id)), retry_at_once=True
        )
        for job_id, claim, worker_id, policy in abandoned
    ]
    changes = outcomes.record(tx, lost).changes
    ends = {job_id: dead[worker].seen_at for job_id, _, worker, _ in abandoned if worker in dead}
    _count_as_failures(tx, [change.job for change in changes if change.failure], ends)
    return len(changes)


def _loss_of(worker: LostWorker | None) -> Failure:
    who = f"its worker, process {worker.pid} on {worker.host}," if worker else "its worker"
    return Failure.of(WorkerLost(f"{who} fell silent for longer than stale_timeout"))


def _count_as_failures(tx: Transaction, lost: Sequence[JobRow], ends: Mapping[int, float]) -> None:
    """Nobody else will. Each is taken to have run until its worker was last heard from."""
    stats: dict[metrics.Slot, AttemptStats] = defaultdict(AttemptStats)
    starts = dict(tx.rows(_STARTS, ids=[job.id for job in lost]))
    for job in (job for job in lost if job.owner != HOOK_OWNER):
        seconds = max(ends.get(job.id, 0) - (starts.get(job.id) or inf), 0)
        slot = metrics.this_minute(tx), job.queue, job.handler
        stats[slot].add_attempts([seconds], 0, failed=True)
    metrics.save(tx, secrets.randbits(62), stats)


def has_silent_claimants(tx: Transaction, worker_id: int) -> bool:
    """Whether jobs are held by workers that have given no sign of life since this one started."""
    claimants = {claimant for _, _, claimant, _ in _known_claims(tx)}
    return bool(claimants - workers.seen_since_start_of(tx, worker_id))


def unheard_claims(tx: Transaction, worker_id: int, held: Set[tuple[int, int]]) -> list[Outcome]:
    """Claims of ours that were committed, though the connection broke before it could say so."""
    return [
        Outcome(job_id, claim, Ending.HANDED_BACK)
        for job_id, claim, claimant, _ in _known_claims(tx)
        if claimant == worker_id and (job_id, claim) not in held
    ]


def lost_claims(tx: Transaction, claims: Set[tuple[int, int]]) -> set[tuple[int, int]]:
    """Those that no longer stand. Each is a job and its claim."""
    tokens = dict(tx.rows(_TOKENS, ids={job_id for job_id, _ in claims}))
    return {(job_id, claim) for job_id, claim in claims if tokens.get(job_id) != claim}


def _known_claims(tx: Transaction) -> list[tuple[int, int, int, str | None]]:
    """A job from a newer release is recovered by a newer worker."""
    return [
        (job_id, claim, worker_id, policy)
        for job_id, claim, worker_id, policy, owner in tx.rows(_CLAIMS)
        if not newer_jobs.unknown_part(tx, policy, owner)
    ]
