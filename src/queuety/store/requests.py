"""What running jobs ask of the database: room in a gate, a strike, a note of progress."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from queuety.jobs.demands import Demand
from queuety.store import admission, permits
from queuety.store.admission import FRONT_OF_THE_LINE, Applicant
from queuety.store.sql import lock_rows, param, update_rows
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction

_LOCK_CLAIMS = lock_rows(jobs, jobs.c.id, jobs.c.claim, jobs.c.tier)
_SET_PROGRESS = update_rows(jobs).where(jobs.c.claim == param("fence", jobs.c.claim))


def acquire(tx: Transaction, requests: Sequence[tuple[int, int, Demand]]) -> list[bool]:
    """Answer each (job id, claim, demand). An attempt that has lost its claim gets nothing."""
    job_ids = {job_id for job_id, _, _ in requests}
    tiers = {(job_id, claim): tier for job_id, claim, tier in tx.rows(_LOCK_CLAIMS, ids=job_ids)}
    held = permits.held_gates(tx, job_ids)  # the request may be a repeat, after a lost commit
    applicants = [
        Applicant(tiers[job_id, claim], job_id, [] if _holds(held, job_id, demand) else [demand])
        if (job_id, claim) in tiers
        else None
        for job_id, claim, demand in requests
    ]
    admission.review(tx, [applicant for applicant in applicants if applicant])
    return [applicant is not None and applicant.refused_by is None for applicant in applicants]


def _holds(held: set[tuple[int, str]], job_id: int, demand: Demand) -> bool:
    return (job_id, demand.gate) in held and not demand.window


def strike(tx: Transaction, strikes: Sequence[Demand]) -> None:
    """Count exceptions against throttles. Each new one restarts the wait of all before it."""
    admission.review(tx, [Applicant(FRONT_OF_THE_LINE, None, [demand]) for demand in strikes])
    for gate, decay in {demand.gate: demand.lease or 0 for demand in strikes}.items():
        permits.extend(tx, gate, tx.read_clock() + decay)


def take_from_window(tx: Transaction, demand: Demand) -> float | None:
    """For a limiter: None if granted, or else how long until it is worth asking again."""
    applicant = Applicant(FRONT_OF_THE_LINE, None, [demand])
    admission.review(tx, [applicant])
    return applicant.refused_by.next_expiry - tx.read_clock() if applicant.refused_by else None


def save_progress(tx: Transaction, progress: Mapping[tuple[int, int], str]) -> None:
    rows = (
        {"ids": [job_id], "fence": claim, "progress": text}
        for (job_id, claim), text in sorted(progress.items())
    )
    tx.run_each(_SET_PROGRESS, rows)
