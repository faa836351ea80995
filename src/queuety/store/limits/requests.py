"""Writes that running jobs ask for: permits, strikes against a throttle, and progress."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from queuety.jobs.demands import Demand, Verdict
from queuety.store.db.sql import lock_rows, param, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.limits import admission, permits
from queuety.store.limits.admission import Applicant
from queuety.store.limits.wait_groups import Needs
from queuety.store.limits.waiters import FRONT
from queuety.store.schema.tables import jobs

_LOCK_CLAIMS = lock_rows(jobs, jobs.c.id, jobs.c.claim, jobs.c.tier, jobs.c.queue)
_SET_PROGRESS = update_rows(jobs).where(jobs.c.claim == param("fence", jobs.c.claim))


def submit(
    tx: Transaction, asks: Sequence[tuple[int, int, Demand]], strikes: Sequence[Demand]
) -> Callable[[], list[Verdict]]:
    """Add requests for permits, and strikes, to this transaction's review.

    An ask is (job id, claim, demand). A strike is an exception that counts against a throttle.
    Gives a function to call after the review, which says whether each ask was granted. A job that
    has lost its claim is refused.
    """
    job_ids = {job_id for job_id, _, _ in asks}
    claims = tx.send_query(_LOCK_CLAIMS, ids=job_ids)
    held = permits.weights_held(tx, job_ids)
    standing = {(job_id, claim): (tier, queue) for job_id, claim, tier, queue in claims.rows}
    askers = [
        Applicant((found[0], job_id), _lacking(demand, held[job_id, demand.gate]), found[1])
        if (found := standing.get((job_id, claim)))
        else None
        for job_id, claim, demand in asks
    ]
    # A strike counts even past the limit, so it has none. A probe records the limit on the gate.
    counted = [replace(throttle, limit=None, probe=False) for throttle in strikes]
    tx.applicants += [Applicant(FRONT, Needs([demand])) for demand in (*counted, *set(strikes))]
    tx.applicants += filter(None, askers)

    def answer() -> list[Verdict]:
        # A new strike renews the earlier ones, so that they all expire together.
        permits.extend(tx, {throttle.gate: throttle.lease or 0 for throttle in strikes})
        return [asker is not None and _answer_to(asker) for asker in askers]

    return answer


def _answer_to(asker: Applicant) -> Verdict:
    if asker.refused_by is None:
        return True
    return None if asker.refused_by.is_on_offer else False


def take_up(tx: Transaction, locks: Sequence[tuple[int, int, Demand]]) -> None:
    """Note the locks that came with a claim and are now in use. Each is (job id, claim, lock)."""
    tx.send_query(_LOCK_CLAIMS, ids={job_id for job_id, _, _ in locks})  # jobs before permits
    permits.take_up(tx, locks)


def take_back(tx: Transaction, declines: Sequence[tuple[int, int, Demand]]) -> None:
    """Delete permits that came with a claim but went unused. Each is (job id, claim, demand)."""
    job_ids = {job_id for job_id, _, _ in declines}
    claims, held = tx.send_query(_LOCK_CLAIMS, ids=job_ids), permits.lock_held(tx, job_ids)
    standing = {(job_id, claim) for job_id, claim, _, _ in claims.rows}
    unwanted = {
        (job_id, offer.gate) for job_id, claim, offer in declines if (job_id, claim) in standing
    }
    permits.give_back(tx, unwanted, held)


def _lacking(demand: Demand, held: int) -> Needs:
    """The part of `demand` that the job does not hold yet, since several layers may ask for it."""
    if not held or demand.again:
        return Needs([demand])
    return Needs([replace(demand, weight=max(demand.weight - held, 0))] if demand.window else [])


def take_from_window(tx: Transaction, demand: Demand) -> float | None:
    """Take a limiter's permit. Gives None if granted, or else the seconds until one expires."""
    applicant = Applicant(FRONT, Needs([demand]))
    admission.review(tx, [applicant])
    return applicant.refused_by.next_expiry - tx.read_clock() if applicant.refused_by else None


def save_progress(tx: Transaction, progress: Mapping[tuple[int, int], str]) -> None:
    rows = (
        {"ids": [job_id], "fence": claim, "progress": text}
        for (job_id, claim), text in sorted(progress.items())
    )
    tx.run_each(_SET_PROGRESS, rows)
