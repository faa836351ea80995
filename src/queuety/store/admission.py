"""Who may pass a gate. One review serves claims, middleware, limiters and freed room alike.

Under the gates' locks it walks everybody who wants them, by priority and then id. An applicant
that fits gets its permits. A waiting job that fits has its room kept, and is made ready to be
claimed. The first that does not fit closes the gate to all behind it, so none is starved.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sqlalchemy import or_, select

from queuety.jobs.demands import Demand
from queuety.jobs.policy import decode_policy
from queuety.store import controls, gates, permits, workers
from queuety.store.gates import Gate
from queuety.store.sql import LIMIT, lock_rows, param, update_rows
from queuety.store.states import State
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction

FRONT_OF_THE_LINE = -2
MOST_WOKEN = 1000  # per line and review; claiming them brings the next review

_TIER, _ID = param("from_tier", jobs.c.tier), param("from_id", jobs.c.id)
_LINE = (
    select(jobs.c.tier, jobs.c.id, jobs.c.state, jobs.c.handler, jobs.c.policy)
    .where(jobs.c.held_by == param("gate", jobs.c.held_by))
    .where(jobs.c.queue == param("on_queue", jobs.c.queue))
    .where(jobs.c.tier >= _TIER, or_(jobs.c.tier > _TIER, jobs.c.id > _ID))
    .order_by(jobs.c.tier, jobs.c.id)
    .limit(LIMIT)
    .with_hint(jobs, "FORCE INDEX (queuety_jobs_held)", "mysql")
)
_LOCK_IF_FREE = lock_rows(jobs, jobs.c.id, jobs.c.state, skip_locked=True)
_WAKE = update_rows(jobs).values(state=State.READY)


@dataclass(slots=True)
class Applicant:
    tier: int
    job_id: int | None  # None for a limiter or a throttle, whose permits only time ends
    demands: Sequence[Demand]
    refused_by: Gate | None = None


@dataclass(slots=True)
class _Waiter:
    tier: int
    job_id: int
    queue: str
    is_ready: bool
    gate: Gate
    demand: Demand | None  # None if it no longer needs this gate, or could never fit


def review(tx: Transaction, applicants: Sequence[Applicant] = ()) -> None:
    """Review `tx.gates` and those that `applicants` need. Sets `refused_by` on the refused."""
    keys = tx.gates | {demand.gate for applicant in applicants for demand in applicant.demands}
    tx.gates = set()
    if keys:
        _Review(tx, *gates.lock(tx, keys), applicants).run()


@dataclass
class _Review:
    tx: Transaction
    gates: dict[str, Gate]
    now: float
    applicants: Sequence[Applicant]
    granted: list[tuple[int | None, Demand]] = field(default_factory=list)
    woken: dict[int, _Waiter] = field(default_factory=dict)

    def run(self) -> None:
        lines: list[Iterable[Applicant | _Waiter]] = [
            self._line(gate, queue) for gate in self.gates.values() for queue in gate.queues
        ]
        for entry in heapq.merge(sorted(self.applicants, key=_place), *lines, key=_place):
            if isinstance(entry, Applicant):
                self._admit(entry)
            else:
                self._make_room_for(entry)
        permits.grant(self.tx, self.granted, self.now)
        self._wake()
        gates.save(self.tx, self.gates.values(), self.now)

    def _admit(self, applicant: Applicant) -> None:
        wanted = [(self.gates[demand.gate], demand) for demand in applicant.demands]
        applicant.refused_by = next((g for g, demand in wanted if not g.has_room(demand)), None)
        if applicant.refused_by:
            applicant.refused_by.closed = True
            return
        for gate, demand in wanted:
            if not demand.probe:
                gate.used += demand.weight
                gate.next_expiry = min(gate.next_expiry, permits.expiry_of(demand, self.now))
                self.granted.append((applicant.job_id, demand))

    def _make_room_for(self, waiter: _Waiter) -> None:
        gate, demand = waiter.gate, waiter.demand
        if demand and not gate.has_room(demand):
            gate.closed = True
            return
        if demand and not demand.probe:
            gate.reserved += demand.weight
        if not waiter.is_ready:
            self.woken[waiter.job_id] = waiter

    def _line(self, gate: Gate, queue: str) -> Iterator[_Waiter]:
        """Read only as far as there is room, however long the line."""
        for seen, waiter in enumerate(self._waiters(gate, queue)):
            if not self._is_moving(queue):
                # Its line keeps no room. Its head stays ready, to restart it when claimed.
                waiter.demand = None
                yield waiter
                return
            yield waiter
            if seen == MOST_WOKEN:
                gate.closed = True
            if gate.closed:
                return

    def _waiters(self, gate: Gate, queue: str) -> Iterator[_Waiter]:
        place, page = {"from_tier": FRONT_OF_THE_LINE, "from_id": 0}, len(self._in_hand) + 4
        while True:
            rows = self.tx.rows(_LINE, gate=gate.key, on_queue=queue, limit=page, **place)
            for tier, job_id, state, handler, policy in rows:
                if job_id not in self._in_hand:
                    demand = self._demand_on(gate, handler, queue, policy)
                    yield _Waiter(tier, job_id, queue, state == State.READY, gate, demand)
            if len(rows) < page:
                return
            place, page = {"from_tier": rows[-1][0], "from_id": rows[-1][1]}, min(page * 8, 1000)

    def _demand_on(self, gate: Gate, handler: str, queue: str, policy: str | None) -> Demand | None:
        for demand in decode_policy(policy).demands(handler, queue, self._controls.budgets):
            if demand.gate == gate.key and demand.weight <= (demand.limit or 0):
                return demand
        return None

    def _wake(self) -> None:
        # Waiting for a row while holding its gate could deadlock with whoever is cancelling it.
        free = self.tx.rows(_LOCK_IF_FREE, ids=self.woken)
        self.tx.run(_WAKE, ids=[job_id for job_id, state in free if state == State.HELD])
        self.tx.woken.update(waiter.queue for waiter in self.woken.values())
        for job_id in self.woken.keys() - {job_id for job_id, _ in free}:
            gate = self.woken[job_id].gate
            gate.closed, gate.next_expiry = True, min(gate.next_expiry, self.now + 0.1)

    def _is_moving(self, queue: str) -> bool:
        return queue not in self._controls.paused and self._served.includes(queue)

    @cached_property
    def _in_hand(self) -> set[int | None]:
        return {applicant.job_id for applicant in self.applicants}

    @cached_property
    def _controls(self) -> controls.Controls:
        return controls.read(self.tx)

    @cached_property
    def _served(self) -> workers.Served:
        return workers.served_queues(self.tx)


def _place(entry: Applicant | _Waiter) -> tuple[int, int]:
    return entry.tier, entry.job_id or 0
