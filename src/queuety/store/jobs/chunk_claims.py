"""Forming chunks in a claim: each leader gets its members, and the rest wait at their gates."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from sqlalchemy import exists, func, or_, select

from queuety.jobs.chunks import is_chunk_gate, terms_of
from queuety.jobs.policy import decode_policy
from queuety.store.db.sql import LIMIT, NOW, param
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.candidates import CANDIDATE_COLUMNS, Candidate, candidates_of
from queuety.store.limits import waiters
from queuety.store.limits.chunk_gates import GATHERED
from queuety.store.limits.waiters import WAITS_HERE
from queuety.store.schema.tables import gates, jobs

_first, _heads = GATHERED.subquery(), jobs.alias("heads")
_HAS_HEAD = exists().where(
    gates.c.gate == param("gate", gates.c.gate),
    _heads.c.id == gates.c.head,
    _heads.c.held_by != gates.c.gate,
)
_TALLY = select(func.count(), NOW - func.min(_first.c.available_at), _HAS_HEAD).select_from(_first)
_TIER, _ID = param("from_tier", jobs.c.tier), param("from_id", jobs.c.id)
_LOCK_MEMBERS = (
    select(*CANDIDATE_COLUMNS)
    .where(WAITS_HERE, jobs.c.tier >= _TIER, or_(jobs.c.tier > _TIER, jobs.c.id > _ID))
    .order_by(jobs.c.tier, jobs.c.id)
    .limit(LIMIT)
    .with_hint(jobs, "FORCE INDEX (queuety_jobs_held)", "mysql")
    .with_for_update(skip_locked=True)
)


def gate_of(job: Candidate) -> str | None:
    return decode_policy(job.policy).chunk_gate(job.handler, job.queue) if job.policy else None


class ChunkClaim:
    """`lock_ready()` locks a slice of the ready jobs."""

    def __init__(self, tx: Transaction, lock_ready: Callable[[], Sequence[Candidate]]) -> None:
        self.members: dict[int, list[Candidate]] = {}  # by leader
        self._tx = tx
        self._lock_ready = lock_ready
        self._placed: set[int] = set()  # the leaders and members so far
        self._read_up_to: dict[str, tuple[int, int]] = {}
        self._has_swept = False

    def form(self, candidates: Sequence[Candidate], free_slots: int) -> list[Candidate]:
        """The candidates that run alone or lead a chunk.

        A leader past the free slots gets no members, since the claim will stop short of it.
        """
        own = {job.id: gate for job in candidates if (gate := gate_of(job))}
        if strays := [job for job in candidates if job.id in own and _is_stray(job, own[job.id])]:
            self._hold(strays)
            self._sweep(own)
        due = self._due_gates([job for job in candidates if job.id in own], own)
        kept, waiting = list[Candidate](), list[Candidate]()
        for job in candidates:
            gate = own.get(job.id)
            if gate is None:
                kept.append(job)
            elif job.id in self._placed:
                continue
            elif _is_head(job) or gate in due:
                has_place = len(kept) >= free_slots or self._fill(job, gate)
                (kept if has_place else waiting).append(job)
            else:
                waiting.append(job)
        # Jobs dispatched one by one are all ready, and would fill one claim after another.
        if waiting or (free_slots > 1 and len(kept) < min(len(candidates), free_slots)):
            self._hold([job for job in waiting if job.id not in self._placed])
            self._sweep(own)
        return kept

    def all_members(self) -> list[Candidate]:
        return [job for members in self.members.values() for job in members]

    def put_back(self, leaders: Collection[int]) -> None:
        """The members of chunks that will not start now wait at their gates."""
        self._hold([job for leader in leaders for job in self.members.pop(leader, ())])

    def _due_gates(self, chunked: Sequence[Candidate], own: dict[int, str]) -> set[str]:
        """Read without locks, since most of the jobs that trickle in find their chunk not full."""
        queues = {own[job.id]: job.queue for job in chunked}
        tallies = {
            gate: self._tx.send_query(_TALLY, gate=gate, on_queue=queue, limit=terms_of(gate).size)
            for gate, queue in queues.items()
        }
        due = set()
        for gate, tally in tallies.items():
            [(count, waited, has_head)] = tally.rows
            if count and not has_head and _is_due(gate, count, waited):
                due.add(gate)
        return due

    def _fill(self, leader: Candidate, gate: str) -> bool:
        """Give a leader its members, unless too few can be had and none has waited long enough."""
        size = terms_of(gate).size
        tier, job_id = self._read_up_to.get(gate, waiters.FRONT)
        start = {"from_tier": tier, "from_id": job_id}
        rows = self._tx.rows(
            _LOCK_MEMBERS, gate=gate, on_queue=leader.queue, limit=size + 1, **start
        )
        found = candidates_of(rows)
        others = [job for job in found if job.id != leader.id and job.id not in self._placed]
        members = others[: size - 1]
        if not _is_due(gate, len(members) + 1, max(job.waited for job in (leader, *members))):
            return False
        self.members[leader.id] = members
        self._placed.update([leader.id], (job.id for job in members))
        if members:
            self._read_up_to[gate] = members[-1].tier, members[-1].id
        return True

    def _sweep(self, in_hand: Collection[int]) -> None:
        """Hold the other ready jobs of chunks too. The review of their gates wakes the leaders."""
        if not self._has_swept:
            self._has_swept = True
            seen = self._placed.union(in_hand)
            ready = (job for job in self._lock_ready() if job.id not in seen)
            self._hold([job for job in ready if not _is_head(job)])

    def _hold(self, held: Sequence[Candidate]) -> None:
        own = {job.id: gate for job in held if (gate := gate_of(job))}
        waiters.hold(self._tx, own)
        for job in held:
            if job.id in own:
                self._tx.gates.update(filter(None, (job.held_by, own[job.id])))
                job.held_by = own[job.id]


def _is_head(job: Candidate) -> bool:
    """Whether it has been waiting at a limit, for its chunk."""
    return job.held_by is not None and not is_chunk_gate(job.held_by)


def _is_stray(job: Candidate, gate: str) -> bool:
    """One that has been delayed, tried or handed back has yet to come to its gate."""
    return job.held_by != gate and not _is_head(job)


def _is_due(gate: str, count: int, waited: float) -> bool:
    size, wait = terms_of(gate)
    return count >= size or waited >= wait
