"""Telling a batch or a workflow what became of its jobs."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from queuety.jobs.attempts import HOOK_OWNER
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import State

# A job's `owner` is "kind:id". An observer gets the kind, and the changes by owner's id.
Observer: TypeAlias = Callable[[Transaction, str, Mapping[int, Sequence[StateChange]]], None]

logger = logging.getLogger("queuety")


def tell(tx: Transaction, changes: Sequence[StateChange]) -> None:
    by_owner = defaultdict(list)
    for change in changes:
        if change.job.owner and not _is_purge(change):
            by_owner[change.job.owner].append(change)
    by_kind: dict[str, dict[int, list[StateChange]]] = defaultdict(dict)
    for owner, owned in by_owner.items():
        kind, _, owner_id = owner.partition(":")
        if kind in tx.store.observers:
            by_kind[kind][int(owner_id)] = owned
        elif kind != HOOK_OWNER and any(each.state is State.CANCELLED for each in owned):
            # Only the loss of a parent gets this far. All else is left for a newer worker.
            logger.warning("A job of %s is cancelled, and this release cannot tell it so", owner)
    for kind in sorted(by_kind):  # one order for everybody, against deadlocks
        tx.store.observers[kind](tx, kind, by_kind[kind])


def _is_purge(change: StateChange) -> bool:
    return change.state is None and State.PROCESSING < change.job.state < State.BURIED
