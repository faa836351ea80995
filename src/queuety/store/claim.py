"""Taking ready jobs for a worker."""

from __future__ import annotations

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from sqlalchemy import case

from queuety.jobs.attempts import HOOK_OWNER, Assignment
from queuety.jobs.demands import Demand
from queuety.jobs.policy import decode_policy
from queuety.store import lines
from queuety.store.failures import OwedHook
from queuety.store.sql import NOW, select_rows, update_rows
from queuety.store.states import State
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction
from queuety.store.vetting import Vetting

BULKY_PAYLOAD = 16_384  # characters; such a job is not claimed ahead, which bounds memory
SLICE = 1000


class _Candidate(msgspec.Struct, gc=False):
    id: int
    handler: str
    payload: Any  # None if bulky
    attempts: int
    max_attempts: int
    waited: float
    tier: int
    watched: int
    policy: str | None
    held_by: str | None
    owner: str | None
    queue: str = ""


_COMPUTED = {
    "payload": case((jobs.c.size <= BULKY_PAYLOAD, jobs.c.payload)),
    "waited": NOW - jobs.c.available_at,
}
_CANDIDATE_COLUMNS = [
    _COMPUTED[name] if name in _COMPUTED else jobs.c[name]
    for name in _Candidate.__struct_fields__[:-1]
]
_LOCK_READY = lines.line(State.READY, *_CANDIDATE_COLUMNS).with_for_update(skip_locked=True)
_LOCK_DUE = (
    lines.line(State.DELAYED, jobs.c.id)
    .where(jobs.c.sort_key <= NOW)
    .with_for_update(skip_locked=True)
)
_PROMOTE = update_rows(jobs).values(state=State.READY, sort_key=jobs.c.tier)
_PAYLOADS = select_rows(jobs, jobs.c.id, jobs.c.payload)
_TAKE = update_rows(jobs).values(
    state=State.PROCESSING, attempts=jobs.c.attempts + 1, started_at=NOW, held_by=None, note=None
)


@dataclass
class Capacity:
    most: int  # jobs in all
    free_slots: int  # how many of them could start at once


@dataclass
class Claimed:
    assignments: list[Assignment] = field(default_factory=list)
    provisional: list[Assignment] = field(default_factory=list)  # to get their options, not to run
    more: bool = False  # rows were moved aside, so another claim may find more at once
    was_cut: bool = False  # it came to a job that may not be claimed ahead
    is_put_off: bool = False  # it needs a transaction of its own


def promote(tx: Transaction, queues: Sequence[str]) -> None:
    for queue in queues:
        if tx.run(_PROMOTE, ids=tx.column(_LOCK_DUE, on_queue=queue, limit=SLICE)):
            tx.woken.add(queue)


def claim(
    tx: Transaction,
    worker_id: int,
    queues: Sequence[str],
    capacity: Capacity,
    budgets: Mapping[str, int],
) -> Claimed:
    candidates = _lock_candidates(tx, queues, capacity.most)
    if provisional := _leading_provisional(candidates):
        tx.gates.update(job.held_by for job in provisional if job.held_by)
        return Claimed(provisional=_take(tx, worker_id, provisional, {}), more=True)
    found, candidates = len(candidates), _cut(candidates, capacity.free_slots)
    was_cut = len(candidates) < found
    vetting = Vetting(tx, candidates, budgets)
    if not vetting.can_lock_gates:
        return Claimed(is_put_off=True)
    if left_out := vetting.turn_away(lambda queue, most: _lock_candidates(tx, [queue], most)):
        candidates = [job for job in candidates if job.id not in left_out]
    taken = _take(tx, worker_id, candidates, vetting.demands)
    return Claimed(taken, more=bool(left_out), was_cut=was_cut)


def claim_hooks(tx: Transaction, worker_id: int, hooks: Sequence[OwedHook]) -> list[Assignment]:
    """Take hooks that this transaction has just written, for the executor that has the error."""
    token = _mark(tx, worker_id, [hook.id for hook in hooks])
    return [
        Assignment(
            *(hook_id, token, draft.handler, draft.payload, draft.queue, 1, draft.max_attempts),
            owner=HOOK_OWNER,
            plain=False,
        )
        for hook_id, _, draft in hooks
    ]


def _lock_candidates(tx: Transaction, queues: Sequence[str], most: int) -> list[_Candidate]:
    found: list[_Candidate] = []
    for queue in queues:
        if len(found) < most:
            rows = tx.rows(_LOCK_READY, on_queue=queue, limit=most - len(found))
            found += [_Candidate(*row, queue) for row in rows]  # type: ignore[call-arg]
    return found


def _is_provisional(job: _Candidate) -> bool:
    return job.policy is not None and decode_policy(job.policy).provisional


def _leading_provisional(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """If the first needs its options, all that do get them before anything overtakes it."""
    if candidates and _is_provisional(candidates[0]):
        return [job for job in candidates if _is_provisional(job)]
    return []


def _cut(candidates: list[_Candidate], free_slots: int) -> list[_Candidate]:
    """Stop at the first job that may not be claimed now. Skipping it would break the order."""
    for position, job in enumerate(candidates):
        # A crash buries the last attempts it finds claimed, so these never wait in an executor.
        needs_slot = job.attempts + 1 >= job.max_attempts or job.payload is None
        if (needs_slot and position >= free_slots) or (job.policy and _is_provisional(job)):
            return candidates[:position]
    return candidates


def _mark(tx: Transaction, worker_id: int, job_ids: Sequence[int]) -> int:
    token = secrets.randbits(62) + 1
    tx.run(_TAKE, ids=job_ids, claim=token, worker_id=worker_id)
    return token


def _take(
    tx: Transaction, worker_id: int, taken: list[_Candidate], demands: Mapping[int, list[Demand]]
) -> list[Assignment]:
    if not taken:
        return []
    token = _mark(tx, worker_id, [job.id for job in taken])
    bulky = dict(tx.rows(_PAYLOADS, ids=[job.id for job in taken if job.payload is None]))
    assignments = []
    for job in taken:
        payload = bulky[job.id] if job.payload is None else job.payload
        assignment = Assignment(
            job.id,
            token,
            job.handler,
            payload,
            job.queue,
            job.attempts + 1,
            job.max_attempts,
            job.waited,
        )
        if job.policy or job.owner or job.watched or demands:
            _add_details(assignment, job, demands.get(job.id, ()))
        assignments.append(assignment)
    return assignments


def _add_details(assignment: Assignment, job: _Candidate, granted: Sequence[Demand]) -> None:
    policy = decode_policy(job.policy)
    assignment.timeout = policy.timeout
    assignment.granted = tuple(granted)
    assignment.owner = job.owner
    assignment.trace = policy.trace
    assignment.has_catch = policy.catch is not None
    assignment.policy = job.policy if policy.provisional else None
    assignment.plain = not (granted or job.owner or job.watched or policy.unique_for)
