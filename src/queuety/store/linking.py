"""Introducing a new edge to its parent, which may have finished or vanished meanwhile.

A dispatch on a caller's connection must lock no parent, so workers do this after the commit.
"""

from __future__ import annotations

from sqlalchemy import select

from queuety.store import dependencies
from queuety.store.sql import LIMIT, lock_rows, update_rows
from queuety.store.states import State
from queuety.store.tables import edges, jobs
from queuety.store.transaction import Transaction
from queuety.store.transition import apply, moves_of_children

SLICE = 1000

_UNLINKED = (
    select(edges.c.id, edges.c.parent_id, edges.c.child_id)
    .where(edges.c.unlinked == 1)
    .limit(LIMIT)
)
_LOCK_PARENTS = lock_rows(jobs, jobs.c.id, jobs.c.state)
_LINK = update_rows(edges).values(unlinked=None)


def link_edges(tx: Transaction) -> bool:
    """Link one slice. Gives whether there may be more."""
    unlinked = tx.rows(_UNLINKED, limit=SLICE)
    parents = {parent for _, parent, _ in unlinked}
    states = dict(tx.rows(_LOCK_PARENTS, ids=parents))
    dependencies.watch(tx, [job for job, state in states.items() if state != State.COMPLETED])
    moves = moves_of_children(tx, {parent: states.get(parent) for parent in parents})
    # An older child that still waits for a cancelled parent was retried by hand, so it stays.
    new = {child for _, _, child in unlinked}
    apply(tx, [move for move in moves if move.state is not State.CANCELLED or move.job.id in new])
    tx.run(_LINK, ids=[edge for edge, _, _ in unlinked])
    return len(unlinked) == SLICE
