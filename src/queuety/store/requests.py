"""What running jobs ask of the database: room in a gate, a strike, a note of progress."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from queuety.jobs.demands import Demand
from queuety.store import admission, permits
from queuety.store.admission import FRONT_OF_THE_LINE, Applicant
from queuety.store.sql import lock_rows, param, update_rows
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction

_LOCK_CLAIMS = lock_rows(jobs, jobs.c.id, jobs.c.claim, jobs.c.tier)
_SET_PROGRESS = update_rows(jobs).where(jobs.c.claim == param("fence", jobs.c.claim))


def answer(
    tx: Transaction, asks: Sequence[tuple[int, int, Demand]], strikes: Sequence[Demand]
) -> list[bool]:
    """Count exceptions against throttles, then answer each ask of (job id, claim, demand).

    An attempt that has lost its claim gets nothing.
    """
    if not (asks or strikes):
        return []
    job_ids = {job_id for job_id, _, _ in asks}
    tiers = {(job_id, claim): tier for job_id, claim, tier in tx.rows(_LOCK_CLAIMS, ids=job_ids)}
    held = permits.held_gates(tx, job_ids)  # the ask may be a repeat, after a lost commit
    askers = [
        Applicant(tiers[job_id, claim], job_id, [] if _holds(held, job_id, demand) else [demand])
        if (job_id, claim) in tiers
        else None
        for job_id, claim, demand in asks
    ]
    counted = [replace(throttle, limit=None, probe=False) for throttle in strikes]
    strikers = [Applicant(FRONT_OF_THE_LINE, None, [demand]) for demand in counted]
    admission.review(tx, [*strikers, *filter(None, askers)])
    for gate, decay in {throttle.gate: throttle.lease or 0 for throttle in strikes}.items():
        permits.extend(tx, gate, tx.read_clock() + decay)  # a new strike restarts the wait of all
    return [asker is not None and asker.refused_by is None for asker in askers]


def _holds(held: set[tuple[int, str]], job_id: int, demand: Demand) -> bool:
    return (job_id, demand.gate) in held and not demand.window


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
