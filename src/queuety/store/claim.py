"""Taking ready jobs for a worker."""

from __future__ import annotations

import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from sqlalchemy import case

from queuety.errors import CostExceedsBudget
from queuety.jobs.attempts import HOOK_OWNER, Assignment, Failure
from queuety.jobs.demands import Demand, describe_gate
from queuety.jobs.policy import decode_policy
from queuety.store import admission, lines
from queuety.store.admission import Applicant
from queuety.store.failures import OwedHook
from queuety.store.moves import Move
from queuety.store.sql import NOW, param, select_rows, update_rows
from queuety.store.states import LOCK_JOBS, JobRow, State
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction
from queuety.store.transition import apply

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
_HOLD = update_rows(jobs).values(state=State.HELD, held_by=param("gate", jobs.c.held_by))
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
        return Claimed(provisional=_take(tx, worker_id, provisional, {}), more=True)
    candidates = _cut(candidates, capacity.free_slots)
    demands = {
        job.id: needed
        for job in candidates
        if (budgets or job.policy) and (needed := _demands(job, budgets))
    }
    tx.gates.update(job.held_by for job in candidates if job.held_by)
    admitted = _admit(tx, candidates, demands, budgets) if demands else candidates
    return Claimed(_take(tx, worker_id, admitted, demands), more=len(admitted) < len(candidates))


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


def _demands(job: _Candidate, budgets: Mapping[str, int]) -> list[Demand]:
    if job.owner == HOOK_OWNER:
        return []
    return decode_policy(job.policy).demands(job.handler, job.queue, budgets)


def _admit(
    tx: Transaction,
    candidates: list[_Candidate],
    demands: dict[int, list[Demand]],
    budgets: Mapping[str, int],
) -> list[_Candidate]:
    left_out = _bury_oversized(tx, demands)
    applicants = [
        Applicant(job.tier, job.id, demands[job.id])
        for job in candidates
        if job.id in demands and job.id not in left_out
    ]
    admission.review(tx, applicants)
    refused = {a.job_id: a.refused_by.key for a in applicants if a.refused_by and a.job_id}
    _hold(tx, refused)
    admitted = [job for job in candidates if job.id not in refused and job.id not in left_out]
    for queue in {job.queue for job in candidates if job.id in refused}:
        _hold_followers(tx, queue, set(refused.values()), {job.id for job in admitted}, budgets)
    return admitted


def _bury_oversized(tx: Transaction, demands: Mapping[int, Sequence[Demand]]) -> set[int]:
    reasons = {
        job_id: f"it costs {demand.weight}, and {describe_gate(demand.gate)} is {demand.limit}"
        for job_id, needed in demands.items()
        for demand in needed
        if demand.limit is not None and demand.weight > demand.limit
    }
    rows = [JobRow(*row) for row in tx.rows(LOCK_JOBS, ids=reasons)]
    failures = {job_id: Failure.of(CostExceedsBudget(why)) for job_id, why in reasons.items()}
    apply(tx, [Move(job, State.BURIED, failure=failures[job.id]) for job in rows])
    return set(reasons)


def _hold_followers(
    tx: Transaction, queue: str, closed: set[str], admitted: set[int], budgets: Mapping[str, int]
) -> None:
    """Clear the ready line of other jobs that need a closed gate, faster than claims would."""
    for size in (16, 128, SLICE):
        locked = _lock_candidates(tx, [queue], size + len(admitted))
        followers = [job for job in locked if job.id not in admitted and not job.held_by]
        refused = {
            job.id: demand.gate
            for job in followers
            for demand in _demands(job, budgets)
            if demand.gate in closed and demand.weight <= (demand.limit or 0)
            if not _is_provisional(job)
        }
        _hold(tx, refused)
        if len(refused) < size / 2:
            return


def _hold(tx: Transaction, gate_of: Mapping[int, str]) -> None:
    by_gate = defaultdict(list)
    for job_id, gate in gate_of.items():
        by_gate[gate].append(job_id)
    tx.run_each(_HOLD, ({"gate": gate, "ids": ids} for gate, ids in by_gate.items()))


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
