"""Errors on record, and the hooks that a burial owes.

A hook is a hidden job, so it survives a crash as any job does. It is deleted when it ends.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import select

from queuety.jobs.attempts import HOOK_OWNER, Failure, HookCall
from queuety.jobs.drafts import Draft
from queuety.store.enqueue import enqueue
from queuety.store.moves import Move
from queuety.store.sql import among, delete_rows, select_rows
from queuety.store.states import State
from queuety.store.tables import errors, jobs
from queuety.store.transaction import Transaction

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


def record(tx: Transaction, moves: Sequence[Move]) -> list[OwedHook]:
    failed = [(m, m.failure) for m in moves if m.failure and m.job.owner != HOOK_OWNER]
    if not failed:
        return []
    tx.run_each(_ADD, (_error_row(tx, m.job.id, m.job.attempts, failure) for m, failure in failed))
    tx.burials += [move for move, _ in failed if move.state is State.BURIED]
    owed = [
        (move.job.id, draft)
        for move, failure in failed
        if move.state is State.BURIED
        for draft in _hooks_of(move, failure)
    ]
    ids = enqueue(tx, [draft for _, draft in owed]).ids
    return [OwedHook(hook_id, *hook) for hook_id, hook in zip(ids, owed, strict=True)]


def is_spent_hook(move: Move) -> bool:
    return move.job.owner == HOOK_OWNER and move.state is not None and move.state.is_finished


def record_hook_errors(tx: Transaction, moves: Sequence[Move]) -> None:
    """A hook's error goes on the record of the job that it was called for."""
    failed = {move.job.id: move.failure for move in moves if move.failure and is_spent_hook(move)}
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


def _hooks_of(move: Move, failure: Failure) -> list[Draft]:
    job, policy = move.job, move.job.options
    calls = []
    if policy.has_failed_hook or move.has_failed_hook:
        calls.append(HookCall(job.id, job.attempts, failure))
    if policy.catch:
        calls.append(HookCall(job.id, job.attempts, failure, policy.catch))
    payloads = (msgspec.json.encode(call).decode() for call in calls)
    return [
        Draft(job.handler, payload, job.queue, 0, HOOK_ATTEMPTS, owner=HOOK_OWNER)
        for payload in payloads
    ]
