"""Linking a dependency written in a caller's transaction to its parent, which may have ended.

A dispatch on a caller's connection must lock no parent, so workers do this after the commit.
"""

from __future__ import annotations

from sqlalchemy import select

from queuety.jobs.policy import decode_policy
from queuety.store.db.sql import LIMIT, lock_rows, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import dependencies
from queuety.store.jobs.states import State
from queuety.store.jobs.transition import apply, changes_to_children
from queuety.store.schema.tables import edges, jobs

SLICE = 1000

_PARENTS_POLICY = select(jobs.c.policy).where(jobs.c.id == edges.c.parent_id).scalar_subquery()
_UNLINKED = (
    select(edges.c.id, edges.c.parent_id, edges.c.child_id, _PARENTS_POLICY)
    .where(edges.c.unlinked == 1)
    .limit(LIMIT)
)
_LOCK_PARENTS = lock_rows(jobs, jobs.c.id, jobs.c.state)
_LOCK_PARENTS_IF_FREE = lock_rows(jobs, jobs.c.id, jobs.c.state, skip_locked=True)
_LINK = update_rows(edges).values(unlinked=None)


def link_edges(tx: Transaction) -> bool:
    """Link one slice. Gives whether there may be more."""
    found = tx.rows(_UNLINKED, limit=SLICE)
    # A caller's transaction may have a debounced parent locked. That one is linked later.
    debounced = {parent for _, parent, _, policy in found if decode_policy(policy).debounce}
    states = dict(tx.rows(_LOCK_PARENTS, ids={row[1] for row in found} - debounced))
    states.update(tx.rows(_LOCK_PARENTS_IF_FREE, ids=debounced))
    unlinked = [row[:3] for row in found if row[1] in states or row[1] not in debounced]
    parents = {parent for _, parent, _ in unlinked}
    dependencies.watch(tx, [job for job, state in states.items() if state != State.COMPLETED])
    changes = changes_to_children(tx, {parent: states.get(parent) for parent in parents})
    # An older child that still waits for a cancelled parent was retried by hand, so it stays.
    new = {child for _, _, child in unlinked}
    apply(
        tx,
        [
            change
            for change in changes
            if change.state is not State.CANCELLED or change.job.id in new
        ],
    )
    tx.run(_LINK, ids=[edge for edge, _, _ in unlinked])
    return len(unlinked) == SLICE
