"""Recording errors, and enqueueing a buried job's failure hooks.

A hook is a hidden job, so it survives a crash as any job does. It is deleted when it ends.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import select

from queuety.jobs.attempts import HOOK_OWNER, Failure, HookCall
from queuety.jobs.drafts import Draft
from queuety.jobs.policy import Policy
from queuety.store.db.sql import among, delete_rows, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.enqueue import enqueue
from queuety.store.jobs.state_change import StateChange
from queuety.store.jobs.states import State
from queuety.store.schema.tables import errors, jobs

HOOK_ATTEMPTS = 3  # only a crash or a kill repeats a hook; an error is recorded and ends it

_ADD = errors.insert().inline()
_HOOK_PAYLOADS = select_rows(jobs, jobs.c.id, jobs.c.payload)
_EXISTING = select_rows(jobs, jobs.c.id)
_OF_JOBS = select(errors.c.id).where(among(errors.c.job_id))
_DELETE = delete_rows(errors)


class OwedHook(NamedTuple):
    id: int
    buried_id: int
    draft: Draft


def record(tx: Transaction, changes: Sequence[StateChange]) -> list[OwedHook]:
    failed = [
        (each, each.failure) for each in changes if each.failure and each.job.owner != HOOK_OWNER
    ]
    if not failed:
        return []
    tx.run_each(
        _ADD, (_error_row(tx, each.job.id, each.job.attempts, failure) for each, failure in failed)
    )
    tx.setbacks += [change for change, _ in failed]
    owed = [
        (change.job.id, draft)
        for change, failure in failed
        if change.state is State.BURIED
        for draft in _hooks_of(change, failure)
    ]
    ids = enqueue(tx, [draft for _, draft in owed]).ids
    return [OwedHook(hook_id, *hook) for hook_id, hook in zip(ids, owed, strict=True)]


def is_spent_hook(change: StateChange) -> bool:
    return change.job.owner == HOOK_OWNER and change.state is not None and change.state.is_finished


def record_hook_errors(tx: Transaction, changes: Sequence[StateChange]) -> None:
    """A hook's error goes on the record of the job that it was called for."""
    failed = {
        change.job.id: change.failure
        for change in changes
        if change.failure and is_spent_hook(change)
    }
    for hook_id, payload in tx.rows(_HOOK_PAYLOADS, ids=failed):
        try:
            call = msgspec.json.decode(payload, type=HookCall)
        except msgspec.DecodeError:
            continue  # a corrupt hook no longer says whose it was
        if tx.rows(_EXISTING, ids=[call.job_id]):
            hook = (call.catch or "failed")[-255:]
            tx.run_each(_ADD, [_error_row(tx, call.job_id, call.attempt, failed[hook_id], hook)])


def forget(tx: Transaction, job_ids: Collection[int]) -> None:
    tx.run(_DELETE, ids=tx.column(_OF_JOBS, ids=job_ids))


def _error_row(
    tx: Transaction, job_id: int, attempt: int, failure: Failure, hook: str | None = None
) -> dict[str, Any]:
    details = msgspec.structs.asdict(failure)
    return {"job_id": job_id, "attempt": attempt, "at": tx.now, "hook": hook, **details}


def _hooks_of(change: StateChange, failure: Failure) -> list[Draft]:
    job, policy = change.job, change.job.options
    calls = []
    if policy.has_failed_hook or change.has_failed_hook:
        calls.append(HookCall(job.id, job.attempts, failure))
    if policy.catch:
        calls.append(HookCall(job.id, job.attempts, failure, policy.catch))
    payloads = (msgspec.json.encode(call).decode() for call in calls)
    tagged = Policy(tags=policy.tags).encode()
    return [
        Draft(job.handler, payload, job.queue, 0, HOOK_ATTEMPTS, tagged, owner=HOOK_OWNER)
        for payload in payloads
    ]
