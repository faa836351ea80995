"""Who is behind: the fair keys with the most jobs, and the sequences that a buried job holds."""

from __future__ import annotations

from typing import NamedTuple

from sqlalchemy import func, select

from queuety.jobs.options import Priority
from queuety.jobs.policy import decode_policy
from queuety.store.db.sql import LIMIT, among, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import HOOK_TIER, State
from queuety.store.schema.tables import jobs
from queuety.store.schema.tables import sequence_members as members

_LANES = (
    select(func.count(), func.min(jobs.c.id))
    .where((jobs.c.state == State.READY) | (jobs.c.state == State.HELD))
    .where(*(jobs.c.sort_key != tier for tier in range(HOOK_TIER, len(Priority))))
    .group_by(jobs.c.queue, jobs.c.sort_key)
    .order_by(func.count().desc(), func.min(jobs.c.id))
    .limit(LIMIT)
)
_FIRSTS = select_rows(
    jobs, jobs.c.id, jobs.c.queue, jobs.c.policy, jobs.c.created_at, jobs.c.available_at
)
_BURIED_MEMBERS = (
    select(members.c.sequence_key, jobs.c.id, jobs.c.handler, jobs.c.policy)
    .select_from(members.join(jobs, jobs.c.id == members.c.job_id))
    .where(jobs.c.state == State.BURIED)
    .order_by(jobs.c.id)
    .limit(LIMIT)
)
_SIZES = (
    select(members.c.sequence_key, func.count())
    .where(among(members.c.sequence_key))
    .group_by(members.c.sequence_key)
)


class FairBacklog(NamedTuple):
    key: str
    queue: str
    weight: float
    jobs: int
    wait: float  # how long its oldest job has been due


class HeldSequence(NamedTuple):
    key: str
    job_id: int
    handler: str
    waiting: int


def fair_keys(tx: Transaction, limit: int) -> list[FairBacklog]:
    sizes = {first: size for size, first in tx.rows(_LANES, limit=limit)}
    found = []
    for job_id, queue, text, created_at, available_at in tx.rows(_FIRSTS, ids=sizes):
        if key := (policy := decode_policy(text)).fair_key:
            wait = max(tx.now - max(created_at, available_at), 0)
            found.append(FairBacklog(key, queue, policy.fair_weight or 1, sizes[job_id], wait))
    return sorted(found, key=lambda backlog: -backlog.jobs)


def held_sequences(tx: Transaction, limit: int) -> list[HeldSequence]:
    buried = tx.rows(_BURIED_MEMBERS, limit=limit)
    sizes = dict(tx.rows(_SIZES, ids={key for key, *_ in buried}))
    return [
        HeldSequence(decode_policy(policy).sequence_key or key, job_id, handler, sizes[key] - 1)
        for key, job_id, handler, policy in buried
        if key in sizes
    ]
