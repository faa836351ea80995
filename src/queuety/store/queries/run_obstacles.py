"""What holds up the pending jobs of workflow runs, in words."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from sqlalchemy import select

from queuety.store.db.sql import param
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.queries.wait_reasons import Reasons
from queuety.store.schema.tables import jobs

NEWEST_JOBS = 50  # of each run; a fan-out runs oldest first, so these are the last to be pending

_FIELDS = (
    *("id", "state", "queue", "handler", "owner", "policy"),
    *("available_at", "held_by", "attempts", "note"),
)
_NEWEST = (
    select(*(jobs.c[name] for name in _FIELDS))
    .where(jobs.c.owner == param("of_owner", jobs.c.owner))
    .order_by(jobs.c.owner.desc(), jobs.c.id.desc())
    .limit(NEWEST_JOBS)
    .with_hint(jobs, "FORCE INDEX (queuety_jobs_owned)", "mysql")
)


def of_owners(tx: Transaction, owners: Collection[str]) -> dict[str, str]:
    """For each owner with a job that is unknown, unserved or held, what that job waits for."""
    sent = {owner: tx.send_query(_NEWEST, of_owner=owner) for owner in owners}
    reasons = Reasons(tx)
    found = {owner: _first_obstacle(reasons, newest.rows) for owner, newest in sent.items()}
    return {owner: obstacle for owner, obstacle in found.items() if obstacle}


def _first_obstacle(reasons: Reasons, newest: list[Any]) -> str | None:
    kinds = set()  # explaining a gate takes queries, so one job stands for those like it
    for row in reversed(newest):
        job = dict(zip(_FIELDS, row, strict=True))
        kind = job["state"], job["queue"], job["handler"], job["policy"]
        if job["state"] < State.PROCESSING and kind not in kinds:
            kinds.add(kind)
            if obstacle := reasons.obstacle(job):
                return f"{obstacle} (job {job['id']})"
    return None
