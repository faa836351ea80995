"""What acting on some jobs would do beyond those jobs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec
from sqlalchemy import select

from queuety.jobs.ids import is_run, owner_id
from queuety.store.db.database import Database
from queuety.store.db.sql import among, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import actions
from queuety.store.jobs.states import PURGEABLE, READ_JOBS, JobRow, State
from queuety.store.schema.tables import edges, jobs
from queuety.store.schema.tables.orchestration import batches

_WAITING_CHILDREN = (
    select(edges.c.child_id)
    .select_from(edges.join(jobs, jobs.c.id == edges.c.child_id))
    .where(among(edges.c.parent_id), edges.c.met == 0, jobs.c.state + 0 == int(State.WAITING))
)
_TALLIES = select_rows(batches, batches.c.id, batches.c.tally)


class _Tally(msgspec.Struct):
    is_cancelled: bool = False


@dataclass
class SideEffects:
    running: int = 0
    dependants: int = 0  # other jobs that wait for these, however indirectly
    in_batches: int = 0
    in_cancelled_batches: int = 0
    in_workflows: int = 0
    in_sequences: int = 0


def of(store: Database, job_ids: Sequence[int]) -> SideEffects:
    effects, seen = SideEffects(), set(job_ids)
    for ids in _slices(job_ids):
        store.read(_add, ids, effects)
    parents = job_ids
    while parents:
        children = {child for ids in _slices(parents) for child in store.read(_children, ids)}
        parents = sorted(children - seen)
        seen |= children
        effects.dependants += len(parents)
    return effects


def _slices(job_ids: Sequence[int]) -> Iterable[Sequence[int]]:
    return (job_ids[at : at + actions.SLICE] for at in range(0, len(job_ids), actions.SLICE))


def _children(tx: Transaction, job_ids: Sequence[int]) -> list[int]:
    return tx.column(_WAITING_CHILDREN, ids=job_ids)


def _add(tx: Transaction, job_ids: Sequence[int], effects: SideEffects) -> None:
    rows = [JobRow(*row) for row in tx.rows(READ_JOBS, ids=job_ids)]
    live = [job for job in rows if job.state not in PURGEABLE]
    members = Counter(batch_id for job in rows if (batch_id := owner_id(job.owner, "batch")))
    cancelled = [
        batch_id
        for batch_id, tally in tx.rows(_TALLIES, ids=members)
        if msgspec.json.decode(tally, type=_Tally).is_cancelled
    ]
    # Last, since a read that loses its connection is made again.
    effects.running += sum(job.state == State.PROCESSING for job in rows)
    effects.in_sequences += sum(bool(job.options.sequence_key) for job in live)
    effects.in_batches += members.total()
    effects.in_cancelled_batches += sum(members[batch_id] for batch_id in cancelled)
    effects.in_workflows += sum(is_run(job.owner) for job in rows)
