"""What a job's page shows beyond its record."""

from __future__ import annotations

from typing import NamedTuple

from sqlalchemy import select

from queuety.errors import JobNotFound
from queuety.jobs.demands import split_gate
from queuety.store.cluster import controls
from queuety.store.db.sql import NOW, among
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import READ_JOBS, JobRow, State
from queuety.store.queries import limit_usage
from queuety.store.schema.tables import permits

_HELD = select(permits.c.gate).where(among(permits.c.job_id), permits.c.expires_at > NOW)


class JobDetails(NamedTuple):
    is_delayed: bool
    is_stopping: bool
    limit_keys: list[str]  # those that it holds, waits for or will need
    fair_key: str | None
    sequence_key: str | None


def details(tx: Transaction, job_id: int) -> JobDetails:
    if not (rows := [JobRow(*row) for row in tx.rows(READ_JOBS, ids=[job_id])]):
        raise JobNotFound(job_id)
    [job], current = rows, controls.read(tx)
    demands = job.options.demands(job.handler, job.queue, current.budgets)
    gates = [*(demand.gate for demand in demands), *tx.column(_HELD, ids=[job_id])]
    gates += [limit_usage.obstacle_behind(tx, job.held_by)] if job.held_by else []
    return JobDetails(
        job.state == State.DELAYED,
        job_id in current.stops,
        sorted({split_gate(gate)[1] for gate in gates}),
        job.options.fair_key,
        job.options.sequence_key,
    )
