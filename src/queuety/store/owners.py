"""Telling a batch or a workflow what became of its jobs, without importing either up front."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pkgutil import resolve_name

from queuety.store.moves import Move
from queuety.store.transaction import Transaction

# A job's `owner` is "kind:id". Each observer is `function(tx, owner_id, moves)`, and runs in the
# transaction that has just made those moves.
_OBSERVERS: dict[str, str] = {}


def tell(tx: Transaction, moves: Sequence[Move]) -> None:
    by_owner = defaultdict(list)
    for move in moves:
        kind, _, owner_id = (move.job.owner or "").partition(":")
        if kind in _OBSERVERS:
            by_owner[kind, int(owner_id)].append(move)
    for kind, number in sorted(by_owner):  # one order for everybody, against deadlocks
        resolve_name(_OBSERVERS[kind])(tx, number, by_owner[kind, number])
