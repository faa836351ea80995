"""Taking ready jobs for a worker."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from time import monotonic

from queuety.jobs.attempts import HOOK_OWNER, Assignment
from queuety.jobs.offers import Offers
from queuety.jobs.policy import decode_policy
from queuety.store.cluster import releases
from queuety.store.db.sql import select_rows, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.choosing import Choice, ReadyQueries
from queuety.store.fairness.lanes import lane_of
from queuety.store.fairness.worker_turns import Taken, WorkerTurns
from queuety.store.jobs import (
    bulk_cancel,
    expiry,
    expiry_timers,
    newer_jobs,
    superseded,
)
from queuety.store.jobs.candidates import (
    CANDIDATE_COLUMNS,
    TAKEN,
    Candidate,
    assignments_of,
    candidates_of,
    new_token,
)
from queuety.store.jobs.chunk_claims import ChunkClaim
from queuety.store.jobs.claim_filter import ClaimFilter
from queuety.store.jobs.failures import OwedHook
from queuety.store.jobs.job_update import JobUpdate
from queuety.store.jobs.queue_scans import SLICE, lock_due
from queuety.store.jobs.states import State
from queuety.store.jobs.transition import apply
from queuety.store.limits.admission import Applicant
from queuety.store.limits.gates import Place
from queuety.store.schema.tables import jobs
from queuety.store.sequences import claiming

_READY = ReadyQueries(*CANDIDATE_COLUMNS)
_PROMOTE = update_rows(jobs).values(state=State.READY)
_PAYLOADS = select_rows(jobs, jobs.c.id, jobs.c.payload)
_TAKE = JobUpdate(**TAKEN)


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
    turns: list[Taken] = field(default_factory=list)  # to advance by, once it is committed
    rows: list[Candidate] = field(default_factory=list)  # those of `assignments`


def promote(tx: Transaction, queues: Sequence[str]) -> None:
    due = lock_due(tx, queues)
    by_lane = defaultdict(list)
    for job_id, job in due.items():
        by_lane[float(lane_of(job.tier, job.policy))].append(job_id)
    tx.run_each(_PROMOTE, ({"sort_key": lane, "ids": ids} for lane, ids in by_lane.items()))
    tx.woken.update(job.queue for job in due.values())
    tx.made_ready += due


def claim(
    tx: Transaction,
    worker_id: int,
    queues: Sequence[str],
    capacity: Capacity,
    budgets: Mapping[str, int],
    offers: Offers,
    turns: WorkerTurns,
    *,
    may_choose_again: bool = True,
) -> Claimed:
    asked_at = monotonic()
    old_workers = releases.send_for_old_workers(tx) if offers.locks else None
    choice = Choice(tx, _READY, turns)
    candidates = candidates_of(choice.lock(queues, capacity.most))
    found, chunks = len(candidates), None
    if any(decode_policy(job.policy).chunk_size for job in candidates if job.policy):
        chunks = ChunkClaim(tx, lambda: candidates_of(choice.lock(queues, SLICE)))
        candidates = chunks.form(candidates, capacity.free_slots)
    in_hand = candidates + chunks.all_members() if chunks else candidates
    if newer := _of_newer_release(tx, in_hand):  # many may follow, and all stand in the way
        newer_jobs.put_off(
            tx, {*newer, *_of_newer_release(tx, candidates_of(choice.lock(queues, SLICE)))}
        )
        return Claimed(more=True)
    if bulk_cancel.cancel_if_owed(tx, {job.id: job.owner for job in in_hand if job.owner}):
        return Claimed(more=True)
    debounced = [job.id for job in candidates if job.policy and decode_policy(job.policy).debounce]
    if debounced and (kept_back := superseded.keep_from_claim(tx, debounced)):
        apply(tx, kept_back)
        return Claimed(more=True)
    seconds_left = expiry.seconds_left(tx, in_hand)
    if expiry.expire_overdue(tx, seconds_left):
        return Claimed(more=True)
    if provisional := _leading_provisional(candidates):
        tx.gates.update(job.held_by for job in provisional if job.held_by)
        return Claimed(provisional=_take(tx, worker_id, provisional, {}), more=True)
    uncut, candidates = len(candidates), _cut(candidates, capacity.free_slots)
    was_cut = len(candidates) < uncut
    if out_of_turn := _hold_out_of_turn(tx, queues, candidates):
        candidates = [job for job in candidates if job.id not in out_of_turn]
    if old_workers and old_workers.rows:  # they would take a lock on offer for one that is held
        offers = Offers(offers.windows)
    claim_filter = ClaimFilter(tx, candidates, budgets, offers)
    if not claim_filter.can_lock_gates:
        return Claimed(is_put_off=True)
    last = candidates[-1] if candidates and (was_cut or found == capacity.most) else None
    left_out = claim_filter.turn_away(
        lambda queue, most: candidates_of(_READY.from_head.send(tx, [queue], most).rows),
        lambda queue, place: may_choose_again and _comes_before(last, queue, place, queues),
    )
    if left_out is None:
        return claim(
            tx, worker_id, queues, capacity, budgets, offers, turns, may_choose_again=False
        )
    used = [choice.taken[job.id] for job in candidates if job.id in choice.taken]
    if left_out:
        candidates = [job for job in candidates if job.id not in left_out]
    taken = _take(tx, worker_id, candidates, claim_filter.applicants)
    if chunks:
        chunks.put_back(left_out)
        _take_members(tx, taken, worker_id, chunks.members)
    if seconds_left:
        _hand_over_expiries(tx, taken, seconds_left, asked_at)
    more = bool(left_out or out_of_turn) or uncut < found
    return Claimed(taken, more=more, was_cut=was_cut, turns=used, rows=candidates)


def claim_hooks(tx: Transaction, worker_id: int, hooks: Sequence[OwedHook]) -> list[Assignment]:
    """Take hooks that this transaction has just written, for the executor that has the error."""
    token = _mark(tx, worker_id, {hook.id for hook in hooks})
    return [
        Assignment(
            *(hook_id, token, draft.handler, draft.payload, draft.queue, 1, draft.max_attempts),
            owner=HOOK_OWNER,
            tags=decode_policy(draft.policy).tags,
            plain=False,
        )
        for hook_id, _, draft in hooks
    ]


def _of_newer_release(tx: Transaction, candidates: Sequence[Candidate]) -> list[int]:
    return [
        job.id
        for job in candidates
        if job.owner or (job.policy and decode_policy(job.policy).newer_text)
        if newer_jobs.unknown_part(tx, job.policy, job.owner)
    ]


def _hold_out_of_turn(
    tx: Transaction, queues: Sequence[str], candidates: Sequence[Candidate]
) -> set[int]:
    """Gives those that are not at the front of their sequences."""
    if not (keys := _sequences_of(candidates)):
        return set()
    held = claiming.turn_away(tx, keys)
    # A long sequence may stand in the way of all else, and claims are small.
    for size in (16, 128, SLICE) if len(held) > len(candidates) / 2 else ():
        found = candidates_of(_READY.from_head.send(tx, queues, size + len(candidates)).rows)
        left_alone = {*keys, *_of_newer_release(tx, found)}
        more = _sequences_of([job for job in found if job.id not in left_alone])
        if len(claiming.turn_away(tx, more, admit=False)) < size / 2:
            break
    return held


def _sequences_of(candidates: Sequence[Candidate]) -> dict[int, str]:
    return {
        job.id: key
        for job in candidates
        if job.policy and (key := decode_policy(job.policy).sequence)
    }


def _comes_before(last: Candidate | None, queue: str, place: Place, queues: Sequence[str]) -> bool:
    """Whether a job comes before the last of a claim, which is None if it has room to spare."""
    if queue not in queues or last is None:
        return queue in queues
    return (queues.index(queue), place) < (queues.index(last.queue), (last.tier, last.id))


def _is_provisional(job: Candidate) -> bool:
    return job.policy is not None and decode_policy(job.policy).provisional


def _leading_provisional(candidates: Sequence[Candidate]) -> list[Candidate]:
    """If the first needs its options, all that do get them before anything overtakes it."""
    if candidates and _is_provisional(candidates[0]):
        return [job for job in candidates if _is_provisional(job)]
    return []


def _cut(candidates: list[Candidate], free_slots: int) -> list[Candidate]:
    """Stop at the first job that may not be claimed now. Skipping it would break the order."""
    for position, job in enumerate(candidates):
        # A crash buries the last attempts it finds claimed, so these never wait in an executor.
        needs_slot = job.attempts + 1 >= job.max_attempts or job.payload is None
        if job.policy:
            policy = decode_policy(job.policy)
            if policy.provisional:
                return candidates[:position]
            needs_slot = needs_slot or policy.suspect or (policy.chunk_size or 1) > 1
        if needs_slot and position >= free_slots:
            return candidates[:position]
    return candidates


def _mark(tx: Transaction, worker_id: int, job_ids: set[int]) -> int:
    token = new_token()
    _TAKE.send(tx, job_ids, claim=token, worker_id=worker_id)
    return token


def _take(
    tx: Transaction, worker_id: int, taken: list[Candidate], applicants: Mapping[int, Applicant]
) -> list[Assignment]:
    if not taken:
        return []
    token = _mark(tx, worker_id, {job.id for job in taken})
    bulky = dict(tx.rows(_PAYLOADS, ids=[job.id for job in taken if job.payload is None]))
    return assignments_of(taken, token, bulky, applicants)


def _take_members(
    tx: Transaction,
    taken: Sequence[Assignment],
    worker_id: int,
    members: Mapping[int, list[Candidate]],
) -> None:
    """The leader stands for its chunk: it gets the longest timeout, and the owner all share."""
    for leader in taken:
        if leader.id in members:
            leader.members = tuple(_take(tx, worker_id, members[leader.id], {}))
            chunk, settings = leader.jobs, tx.store.settings
            leader.timeout = max(chunk, key=lambda job: job.time_limit(settings) or inf).timeout
            if any(job.owner != leader.owner for job in chunk):
                leader.owner = None


def _hand_over_expiries(
    tx: Transaction, taken: Sequence[Assignment], seconds_left: Mapping[int, float], since: float
) -> None:
    """A job may expire while it waits in an executor, which then hands back its chunk too."""
    expiring = []
    for leader in taken:
        if ids := [job.id for job in leader.jobs if job.id in seconds_left]:
            leader.start_by = since + min(seconds_left[job_id] for job_id in ids)
            expiring += ids
    expiry_timers.TIMERS.clear(tx, expiring)
