"""Telling a batch or a workflow what became of its jobs, without importing either up front."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pkgutil import resolve_name

from queuety.store.moves import Move
from queuety.store.states import State
from queuety.store.transaction import Transaction

# A job's `owner` is "kind:id". Each observer is `function(tx, moves by owner's id)`, and runs in
# the transaction that has just made those moves.
_OBSERVERS = {
    "batch": "queuety.batches.counting:observe",
    "workflow": "queuety.workflows.outcomes:observe",
}


def tell(tx: Transaction, moves: Sequence[Move]) -> None:
    by_owner = defaultdict(list)
    for move in moves:
        if move.job.owner and not _is_purge(move):
            by_owner[move.job.owner].append(move)
    by_kind: dict[str, dict[int, list[Move]]] = defaultdict(dict)
    for owner, owned in by_owner.items():
        kind, _, owner_id = owner.partition(":")
        if kind in _OBSERVERS:
            by_kind[kind][int(owner_id)] = owned
    for kind in sorted(by_kind):  # one order for everybody, against deadlocks
        resolve_name(_OBSERVERS[kind])(tx, by_kind[kind])


def _is_purge(move: Move) -> bool:
    return move.state is None and State.PROCESSING < move.job.state < State.BURIED
