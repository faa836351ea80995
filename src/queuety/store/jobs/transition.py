"""The one transition. Whatever ends an attempt or a job passes through `apply`.

It frees permits and locks, records the error, owes the failure hooks, wakes or cancels the
dependants, and tells the owner, all in the caller's transaction.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace
from sqlalchemy import func

from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.branch_tokens import STEP, TURN
from queuety.store.cluster import controls
from queuety.store.db.pipeline import Result
from queuety.store.db.sql import delete_rows, param, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lanes import lane_of
from queuety.store.jobs import (
    dependencies,
    expiry_timers,
    failures,
    owners,
    purge_timers,
    superseded,
    tag_index,
)
from queuety.store.jobs.state_change import StateChange, when_due
from queuety.store.jobs.states import State
from queuety.store.limits import permits, wait_groups
from queuety.store.schema.tables import jobs
from queuety.store.sequences import leaving

_WRITE = update_rows(jobs).values(
    claim=None,
    attempts=jobs.c.attempts - param("refund", jobs.c.attempts),
    **{
        name: func.coalesce(param(f"new_{name}", jobs.c[name]), jobs.c[name])
        for name in ("available_at", "policy", "max_attempts", "queue", "tier")
    },
)
_WRITE_FIELDS = (
    *("state", "sort_key", "finished_at", "held_by", "note", "result", "refund"),
    *("new_available_at", "new_policy", "new_max_attempts", "new_queue", "new_tier"),
)
_WRITE_EMPTIED = _WRITE.values(payload="{}", size=2)
_REPLACE_PAYLOAD = update_rows(jobs)
_DELETE = delete_rows(jobs)


def apply(
    tx: Transaction, changes: Sequence[StateChange], held: Result | None = None
) -> list[failures.OwedHook]:
    """Make the changes, and all those that follow from them. Gives the hooks that are now owed.

    `held` is the jobs' permits, if the caller has locked them already.
    """
    hooks = []
    superseded.cancel_retries(tx, changes)
    while changes:
        expiry_timers.follow(tx, changes)
        _write(tx, changes)
        tag_index.follow(tx, changes)
        purge_timers.follow(tx, changes)
        _release(tx, changes, held)
        held = None
        leaving.follow(tx, changes)
        hooks += failures.record(tx, changes)
        tx.setbacks += [
            each for each in changes if each.state is State.CANCELLED and _is_news(each)
        ]
        owners.tell(tx, changes)
        changes = changes_to_children(
            tx, {each.job.id: each.state for each in changes if each.job.watched}
        )
    return hooks


def changes_to_children(tx: Transaction, parents: Mapping[int, int | None]) -> list[StateChange]:
    """What becomes of the children of parents in these states. None is a deleted parent."""
    if not parents:
        return []
    fates = {None: "was deleted", State.CANCELLED: "was cancelled", State.SKIPPED: "was skipped"}
    lost = {parent: fates[state] for parent, state in parents.items() if state in fates}  # type: ignore[index]
    cancelled = [
        StateChange(
            child, State.CANCELLED, note=f"job {parent}, which it waited for, {lost[parent]}"
        )
        for child, parent in dependencies.orphans(tx, lost)
    ]
    completed = [parent for parent, state in parents.items() if state == State.COMPLETED]
    freed = dependencies.meet(tx, completed)
    return cancelled + [when_due(job, max(job.available_at, tx.now), tx.now) for job in freed]


def _is_news(cancellation: StateChange) -> bool:
    """One with a failure is announced by whoever records that."""
    job = cancellation.job
    return job.owner != HOOK_OWNER and job.state != State.CANCELLED and not cancellation.failure


def _write(tx: Transaction, changes: Sequence[StateChange]) -> None:
    alike: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    deleted, emptied = [], defaultdict(list)
    for change in changes:
        token = change.job.branch_token if change.state is State.COMPLETED else None
        if change.state is None or failures.is_spent_hook(change) or (token and _is_turn(change)):
            deleted.append(change.job)
        elif token and token.startswith((STEP, TURN)):
            values = _new_values(replace(change, result=None), change.state, tx.now)
            emptied[values].append(change.job.id)
        else:
            alike[_new_values(change, change.state, tx.now)].append(change.job.id)
        if change.state in (State.READY, State.DELAYED):
            tx.woken.add(change.queue or change.job.queue)
        if change.state is State.READY:
            tx.made_ready.append(change.job.id)
    for statement, groups in ((_WRITE, alike), (_WRITE_EMPTIED, emptied)):
        rows = (dict(zip(_WRITE_FIELDS, key, strict=True), ids=ids) for key, ids in groups.items())
        tx.run_each(statement, rows)
    failures.record_hook_errors(tx, changes)
    for change in changes:
        if text := change.payload:
            tx.send(_REPLACE_PAYLOAD, ids=[change.job.id], payload=text, size=len(text))
    tx.send(_DELETE, ids=[job.id for job in deleted])
    tag_index.remove(tx, ((job.id, job.policy) for job in deleted if job.owner != HOOK_OWNER))


def _is_turn(change: StateChange) -> bool:
    """One that leaves nothing behind. Errors and dependants are deleted only by a purge."""
    job = change.job
    return (job.branch_token or "").startswith(TURN) and job.attempts == 1 and not job.watched


def _new_values(change: StateChange, state: State, now: float) -> tuple[Any, ...]:
    if state is State.COMPLETED:
        sort_key = now + (change.job.options.unique_for or 0)
    elif state.is_finished:
        sort_key = now
    elif state is State.DELAYED:
        sort_key = change.wake_at or change.available_at or now
    else:
        sort_key = lane_of(change.new_tier, change.policy or change.job.policy)
    return (
        *(int(state), float(sort_key), now if state.is_finished else None, change.held_by),
        *(change.note, change.result, int(change.refund)),
        *(change.available_at, change.policy, change.max_attempts, change.queue, change.tier),
    )


def _release(tx: Transaction, changes: Sequence[StateChange], held: Result | None) -> None:
    attempts = [change for change in changes if change.job.state == State.PROCESSING]
    permits.release(tx, {change.job.id: change.started for change in attempts}, held)
    controls.clear_stops(tx, [change.job.id for change in attempts if change.job.watched])
    # Whether a job starts or stops waiting at a gate, the gate must see who is first now.
    tx.gates.update(
        filter(None, (gate for each in changes for gate in (each.held_by, each.job.held_by)))
    )
    tx.gates.update(wait_groups.left_by(change.job for change in changes))
