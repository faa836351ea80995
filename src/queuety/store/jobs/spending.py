"""Telling runs what their steps have spent, while those are still running."""

from __future__ import annotations

from collections.abc import Mapping

from queuety.store.cluster import releases
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import owners
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import LOCK_JOBS, JobRow, State


def record(tx: Transaction, totals: Mapping[tuple[int, int], int]) -> None:
    """`totals` are by job and claim. Each is the attempt's whole, so a repeat is harmless."""
    if releases.old_workers(tx):
        return  # one would forget what a run has counted, and the outcome would count it again
    locked = (JobRow(*row) for row in tx.rows(LOCK_JOBS, ids={job_id for job_id, _ in totals}))
    changes = [
        StateChange(job, State.PROCESSING, spent=total)
        for job in locked
        if (total := totals.get((job.id, job.claim or 0)))
    ]
    owners.tell(tx, changes)
