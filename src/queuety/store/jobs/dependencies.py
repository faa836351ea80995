"""Edges between a job and the jobs it waits for."""

from __future__ import annotations

from collections.abc import Collection, Container, Sequence

from sqlalchemy import exists, func, select

from queuety.errors import JobNotFound
from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.drafts import Draft
from queuety.store.db.sql import among, delete_rows, select_rows, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import LOCK_JOBS, JobRow, State
from queuety.store.schema.tables import edges, jobs

_STATES = select_rows(jobs, jobs.c.id, jobs.c.state).where(
    func.coalesce(jobs.c.owner, "") != HOOK_OWNER
)

_ADD = edges.insert().inline()
_WATCH = update_rows(jobs).values(watched=1)
_UNMET_BELOW = select(edges.c.id, edges.c.parent_id, edges.c.child_id).where(
    among(edges.c.parent_id), edges.c.met == 0
)
_MEET = update_rows(edges).values(met=1)
_STILL_WAITING = select_rows(jobs, jobs.c.id).where(
    exists().where(edges.c.child_id == jobs.c.id, edges.c.met == 0)
)
_UNMET_ABOVE = (
    select(edges.c.id, edges.c.child_id, edges.c.parent_id, jobs.c.state)
    .select_from(edges.outerjoin(jobs, jobs.c.id == edges.c.parent_id))
    .where(among(edges.c.child_id), edges.c.met == 0)
)
_ABOVE = select(edges.c.id).where(among(edges.c.child_id))
_DELETE = delete_rows(edges)


def check_parents(tx: Transaction, drafts: Sequence[Draft]) -> set[int]:
    """The parents that have not completed."""
    parents = {parent for draft in drafts for parent in draft.after}
    if not parents:
        return set()
    states = dict(tx.committed_rows(_STATES, ids=parents))
    for missing in sorted(parents - states.keys()):
        raise JobNotFound(missing)
    return {parent for parent, state in states.items() if state != State.COMPLETED}


def add_edges(
    tx: Transaction,
    links: Sequence[tuple[int, int]],
    unfinished: Collection[int],
    *,
    parents_are_new: bool = False,
) -> None:
    """`links` are (parent, child). A caller's transaction leaves other people's rows alone."""
    if not links:
        return
    unlinked = None if parents_are_new else 1
    rows = (
        {"parent_id": parent, "child_id": child, "met": 0, "unlinked": unlinked}
        if parent in unfinished
        else {"parent_id": parent, "child_id": child, "met": 1, "unlinked": None}
        for parent, child in links
    )
    tx.run_each(_ADD, rows)
    if parents_are_new:
        watch(tx, {parent for parent, _ in links})


def watch(tx: Transaction, job_ids: Collection[int]) -> None:
    """Keep these jobs off the fast path for completions, which wakes no dependants."""
    tx.run(_WATCH, ids=job_ids)


def meet(tx: Transaction, parents: Collection[int]) -> list[JobRow]:
    """Note that `parents` have completed, and give the children that wait for nothing more."""
    below = tx.rows(_UNMET_BELOW, ids=parents)
    # Two parents that complete at once take turns here, so the second sees the first.
    children = _lock_waiting(tx, {child for _, _, child in below})
    tx.run(_MEET, ids=[edge for edge, _, _ in below])
    waiting = set(tx.column(_STILL_WAITING, ids=[child.id for child in children]))
    return [child for child in children if child.id not in waiting]


def orphans(tx: Transaction, parents: Collection[int]) -> list[tuple[JobRow, int]]:
    """The jobs still waiting for any of `parents`, each with that parent's id."""
    parent_of = {child: parent for _, parent, child in tx.rows(_UNMET_BELOW, ids=parents)}
    return [(child, parent_of[child.id]) for child in _lock_waiting(tx, parent_of)]


def unmet_parents(tx: Transaction, child: int) -> list[tuple[int, int | None]]:
    """Each parent's id and state, which is None if it no longer exists."""
    # Sorted here: asked for this order, PostgreSQL walks every edge by parent.
    return sorted(
        {parent: state for *_, parent, state in tx.rows(_UNMET_ABOVE, ids=[child])}.items()
    )


def waive_lost_parents(tx: Transaction, children: Collection[int]) -> set[int]:
    """For a retry: stop waiting for parents that will not run again. Gives who still waits."""
    above = tx.rows(_UNMET_ABOVE, ids=children)
    lost = {edge for edge, *_, state in above if state in (None, State.SKIPPED, State.COMPLETED)}
    tx.run(_MEET, ids=lost)
    return {child for edge, child, _, _ in above if edge not in lost}


def cancelled_ancestors(
    tx: Transaction, children: Collection[int], retried: Container[int]
) -> dict[int, int]:
    """By child, a cancelled job that it waits for, directly or not, other than those `retried`."""
    above, seen, generation = [], set(children), set(children)
    while rows := tx.rows(_UNMET_ABOVE, ids=generation):
        above += [(child, parent, state) for _, child, parent, state in rows]
        generation = {parent for _, _, parent, _ in rows} - seen
        seen |= generation
    found: dict[int, int] = {}
    for child, parent, state in sorted(above):  # a parent is older, so it is settled first
        if parent in found:
            found.setdefault(child, found[parent])
        elif state == State.CANCELLED and parent not in retried:
            found.setdefault(child, parent)
    return {child: found[child] for child in children if child in found}


def forget(tx: Transaction, children: Collection[int]) -> None:
    tx.run(_DELETE, ids=tx.column(_ABOVE, ids=children))


def _lock_waiting(tx: Transaction, job_ids: Collection[int]) -> list[JobRow]:
    rows = (JobRow(*row) for row in tx.rows(LOCK_JOBS, ids=job_ids))
    return [job for job in rows if job.state == State.WAITING]
