"""Buried jobs, by what buried them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import func, select

from queuety.jobs.records import BuriedGroup
from queuety.store import lines
from queuety.store.reports import moment
from queuety.store.sql import among, select_rows
from queuety.store.states import State
from queuety.store.tables import errors, jobs
from queuety.store.transaction import Transaction

MESSAGE_LENGTH = 300
JOBS_NAMED = 5

_LATEST = (
    lines.line(State.BURIED, jobs.c.sort_key, jobs.c.id)
    .order_by(None)
    .order_by(jobs.c.sort_key.desc(), jobs.c.id.desc())
)
_HANDLERS = select_rows(jobs, jobs.c.id, jobs.c.handler)
_LAST_ERROR_IDS = (
    select(func.max(errors.c.id))
    .where(among(errors.c.job_id), errors.c.hook.is_(None))
    .group_by(errors.c.job_id)
)
_ERRORS = select_rows(
    errors, errors.c.job_id, errors.c.type, func.substr(errors.c.message, 1, MESSAGE_LENGTH)
)


def last_errors(tx: Transaction, job_ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """The type of each job's last error, and the start of its message."""
    rows = tx.rows(_ERRORS, ids=tx.column(_LAST_ERROR_IDS, ids=job_ids))
    return {job_id: (kind, message) for job_id, kind, message in rows}


def groups(tx: Transaction, limit: int) -> list[BuriedGroup]:
    """The latest `limit` burials in groups, the largest first."""
    queues = lines.queues_in(tx, [State.BURIED])
    latest = [row for queue in queues for row in tx.rows(_LATEST, on_queue=queue, limit=limit)]
    buried_at = {job_id: at for at, job_id in sorted(latest, reverse=True)[:limit]}
    handlers, failures = dict(tx.rows(_HANDLERS, ids=buried_at)), last_errors(tx, buried_at)
    members = defaultdict(list)
    for job_id in buried_at:
        if job_id in handlers and job_id in failures:  # else it has just been deleted
            members[handlers[job_id], failures[job_id][0]].append(job_id)
    return [
        BuriedGroup(
            handler=handler,
            error=error,
            count=len(job_ids),
            message=failures[job_ids[0]][1],
            job_ids=job_ids[:JOBS_NAMED],
            buried_at=moment(buried_at[job_ids[0]]),
        )
        for (handler, error), job_ids in sorted(members.items(), key=lambda item: -len(item[1]))
    ]
