"""What running jobs ask of the database: room in a gate, a strike, a note of progress."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec.structs import replace
from sqlalchemy import func, select

from queuety.jobs.demands import Demand
from queuety.store import admission, permits
from queuety.store.admission import Applicant
from queuety.store.parties import Needs
from queuety.store.sql import lock_rows, param, update_rows
from queuety.store.tables import jobs
from queuety.store.tables import permits as permit_rows
from queuety.store.transaction import Transaction
from queuety.store.waiters import FRONT

_PERMITS_HELD = select(func.count()).where(permit_rows.c.job_id == jobs.c.id).scalar_subquery()
_LOCK_CLAIMS = lock_rows(jobs, jobs.c.id, jobs.c.claim, jobs.c.tier, _PERMITS_HELD)
_SET_PROGRESS = update_rows(jobs).where(jobs.c.claim == param("fence", jobs.c.claim))


def answer(
    tx: Transaction, asks: Sequence[tuple[int, int, Demand]], strikes: Sequence[Demand]
) -> list[bool]:
    """Count exceptions against throttles, then answer each ask of (job id, claim, demand).

    An attempt that has lost its claim gets nothing.
    """
    if not (asks or strikes):
        return []
    rows = tx.rows(_LOCK_CLAIMS, ids={job_id for job_id, _, _ in asks})
    tiers = {(job_id, claim): tier for job_id, claim, tier, _ in rows}
    held = permits.weights_held(tx, [job_id for job_id, _, _, count in rows if count])
    askers = [
        Applicant((tiers[job_id, claim], job_id), _lacking(demand, held[job_id, demand.gate]))
        if (job_id, claim) in tiers
        else None
        for job_id, claim, demand in asks
    ]
    # A strike counts even past the limit. The probe beside it tells the gate what that limit is.
    counted = [replace(throttle, limit=None, probe=False) for throttle in strikes]
    strikers = [Applicant(FRONT, Needs([demand])) for demand in (*counted, *set(strikes))]
    admission.review(tx, [*strikers, *filter(None, askers)])
    for gate, decay in {throttle.gate: throttle.lease or 0 for throttle in strikes}.items():
        permits.extend(tx, gate, decay)  # a new strike restarts the wait of all
    return [asker is not None and asker.refused_by is None for asker in askers]


def _lacking(demand: Demand, held: int) -> Needs:
    """An attempt takes a lock once, and a start counts once, however many layers ask."""
    if not held or demand.again:
        return Needs([demand])
    return Needs([replace(demand, weight=max(demand.weight - held, 0))] if demand.window else [])


def take_from_window(tx: Transaction, demand: Demand) -> float | None:
    """For a limiter: None if granted, or else how long until it is worth asking again."""
    applicant = Applicant(FRONT, Needs([demand]))
    admission.review(tx, [applicant])
    return applicant.refused_by.next_expiry - tx.read_clock() if applicant.refused_by else None


def save_progress(tx: Transaction, progress: Mapping[tuple[int, int], str]) -> None:
    rows = (
        {"ids": [job_id], "fence": claim, "progress": text}
        for (job_id, claim), text in sorted(progress.items())
    )
    tx.run_each(_SET_PROGRESS, rows)
