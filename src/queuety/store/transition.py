"""The one transition. Whatever ends an attempt or a job passes through `apply`.

It frees permits and locks, records the error, owes the failure hooks, wakes or cancels the
dependants, and tells the owner, all in the caller's transaction.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import func

from queuety.store import controls, dependencies, failures, owners, parties, permits
from queuety.store.moves import Move, when_due
from queuety.store.sql import delete_rows, param, update_rows
from queuety.store.states import State
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction

_WRITE = update_rows(jobs).values(
    claim=None,
    attempts=jobs.c.attempts - param("refund", jobs.c.attempts),
    **{
        name: func.coalesce(param(f"new_{name}", jobs.c[name]), jobs.c[name])
        for name in ("available_at", "policy", "max_attempts")
    },
)
_WRITE_FIELDS = (
    *("state", "sort_key", "finished_at", "held_by", "note", "result", "refund"),
    *("new_available_at", "new_policy", "new_max_attempts"),
)
_DELETE = delete_rows(jobs)


def apply(tx: Transaction, moves: Sequence[Move]) -> list[failures.OwedHook]:
    """Make the moves, and all that follow from them. Gives the hooks that are now owed."""
    hooks = []
    while moves:
        _write(tx, moves)
        _release(tx, moves)
        hooks += failures.record(tx, moves)
        owners.tell(tx, moves)
        moves = moves_of_children(tx, {m.job.id: m.state for m in moves if m.job.watched})
    return hooks


def moves_of_children(tx: Transaction, parents: Mapping[int, int | None]) -> list[Move]:
    """What becomes of the children of parents in these states. None is a deleted parent."""
    if not parents:
        return []
    fates = {None: "was deleted", State.CANCELLED: "was cancelled", State.SKIPPED: "was skipped"}
    lost = {parent: fates[state] for parent, state in parents.items() if state in fates}  # type: ignore[index]
    cancelled = [
        Move(child, State.CANCELLED, note=f"job {parent}, which it waited for, {lost[parent]}")
        for child, parent in dependencies.orphans(tx, lost)
    ]
    completed = [parent for parent, state in parents.items() if state == State.COMPLETED]
    freed = dependencies.meet(tx, completed)
    return cancelled + [when_due(job, max(job.available_at, tx.now), tx.now) for job in freed]


def _write(tx: Transaction, moves: Sequence[Move]) -> None:
    alike: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    deleted = []
    for move in moves:
        if move.state is None or failures.is_spent_hook(move):
            deleted.append(move.job.id)
        else:
            alike[_new_values(move, move.state, tx.now)].append(move.job.id)
        if move.state in (State.READY, State.DELAYED):
            tx.woken.add(move.job.queue)
    rows = (dict(zip(_WRITE_FIELDS, values, strict=True), ids=ids) for values, ids in alike.items())
    tx.run_each(_WRITE, rows)
    failures.record_hook_errors(tx, moves)
    tx.run(_DELETE, ids=deleted)


def _new_values(move: Move, state: State, now: float) -> tuple[Any, ...]:
    if state is State.COMPLETED:
        sort_key = now + (move.job.options.unique_for or 0)
    elif state.is_finished:
        sort_key = now
    else:
        sort_key = move.available_at or now if state is State.DELAYED else move.job.tier
    return (
        *(int(state), float(sort_key), now if state.is_finished else None, move.held_by),
        *(move.note, move.result, int(move.refund)),
        *(move.available_at, move.policy, move.max_attempts),
    )


def _release(tx: Transaction, moves: Sequence[Move]) -> None:
    attempts = [move for move in moves if move.job.state == State.PROCESSING]
    permits.release(tx, {move.job.id: move.started for move in attempts})
    controls.clear_stops(tx, [move.job.id for move in attempts if move.job.watched])
    # Whether a job joins a line or leaves it, the gate must see who is first now.
    tx.gates.update(filter(None, (gate for m in moves for gate in (m.held_by, m.job.held_by))))
    tx.gates.update(parties.left_by(move.job for move in moves))
