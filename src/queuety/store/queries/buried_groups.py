"""Buried jobs, by what buried them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection
from heapq import heappush, heappushpop

from queuety.jobs.records import BuriedGroup
from queuety.store.db.database import Database
from queuety.store.db.sql import select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import queue_order
from queuety.store.jobs.states import State
from queuety.store.queries import pages
from queuety.store.queries.job_records import moment
from queuety.store.queries.last_errors import last_errors, pattern_of
from queuety.store.schema.tables import jobs

JOBS_NAMED = 5

_LATEST = (
    queue_order.first_jobs(State.BURIED, jobs.c.sort_key, jobs.c.id)
    .order_by(None)
    .order_by(jobs.c.sort_key.desc(), jobs.c.id.desc())
)
_HANDLERS = select_rows(jobs, jobs.c.id, jobs.c.handler)
_BURIALS = select_rows(jobs, jobs.c.id, jobs.c.handler, jobs.c.sort_key)


def groups(tx: Transaction, limit: int) -> list[BuriedGroup]:
    """The latest `limit` burials in groups, the largest first."""
    queues = queue_order.queues_in(tx, [State.BURIED])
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


def by_message(store: Database, limit: int) -> list[BuriedGroup]:
    """All burials, in groups that also share the pattern of their message: the `limit` largest."""
    counts: Counter[tuple[str, str, str]] = Counter()
    latest: dict[tuple[str, str, str], list[tuple[float, int, str]]] = defaultdict(list)
    for job_ids in pages.latest_first(store, State.BURIED):
        for job_id, handler, at, error, message in store.read(_burials, job_ids):
            group = handler, error, pattern_of(message)
            counts[group] += 1
            keep = heappush if len(latest[group]) < JOBS_NAMED else heappushpop
            keep(latest[group], (at, job_id, message))
    return [
        BuriedGroup(
            handler=group[0],
            error=group[1],
            count=count,
            message=named[0][2],
            job_ids=[job_id for _, job_id, _ in named],
            buried_at=moment(named[0][0]),
        )
        for group, count in counts.most_common(limit)
        for named in [sorted(latest[group], reverse=True)]
    ]


def _burials(tx: Transaction, job_ids: Collection[int]) -> list[tuple[int, str, float, str, str]]:
    failures, rows = last_errors(tx, job_ids), tx.rows(_BURIALS, ids=job_ids)
    return [
        (job_id, name, at, *failures[job_id]) for job_id, name, at in rows if job_id in failures
    ]
