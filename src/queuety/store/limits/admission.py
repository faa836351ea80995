"""Decides which jobs get permits. Claims, middleware, limiters and freed permits share one review.

A review locks the gates, and goes through the new requests (applicants) and the jobs already
waiting, ordered by queue as the workers list them, then priority, then id or a fair key's turn. An
applicant that fits gets its permits. A waiting job that fits has room reserved, and is made ready
to be claimed. The first that does not fit closes the gate for the rest of the review, so that
lighter jobs cannot starve it.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from queuety.jobs.chunks import is_chunk_gate
from queuety.jobs.demands import Demand
from queuety.store.cluster import controls, workers
from queuety.store.db.transaction import Transaction
from queuety.store.fairness import gate_probes
from queuety.store.fairness.review_turns import ReviewTurns
from queuety.store.jobs.states import State
from queuety.store.limits import gates, permits, waiters
from queuety.store.limits.chunk_gates import Gathering
from queuety.store.limits.gates import Gate, Place
from queuety.store.limits.wait_groups import Needs, NeedsUnder

MOST_WALKED = 1000  # for each gate and queue, in one review
ENOUGH_AWAKE = 32  # ready waiters for each gate and queue; claiming them starts another review
RETRY_LOCKED_AFTER = 0.1


@dataclass(slots=True)
class Applicant:
    place: Place  # its id is 0 for a limiter or a throttle, whose permits end only by expiring
    needs: Needs
    queue: str | None = None  # None goes ahead of every queue
    may_want: Sequence[Demand] = ()
    held_by: str | None = None
    has_fair_key: bool = False
    offered: tuple[Demand, ...] = ()  # those of `may_want` that it has been given
    refused_by: Gate | None = None

    @property
    def gates(self) -> list[str]:
        return self.needs.gates + [demand.gate for demand in self.may_want]


class _Waiter(NamedTuple):
    place: Place
    needs: Needs
    gate: Gate
    queue: str
    is_awake: bool


class _Head(NamedTuple):
    place: Place
    queue: str | None
    wait_group: Gate


def review(tx: Transaction, applicants: Sequence[Applicant] = ()) -> None:
    """Review `tx.gates`, and judge `tx.applicants` and these. Sets `refused_by` on the refused."""
    if tx.gates or tx.applicants or applicants:
        Review(tx, applicants).save()


class Review:
    """Locks the gates, and decides who may pass. Nothing is written until `save`."""

    def __init__(self, tx: Transaction, applicants: Sequence[Applicant]) -> None:
        self._tx = tx
        self._applicants = [*tx.applicants, *applicants]
        keys = tx.gates.union(*(each.gates for each in self._applicants))
        tx.gates, tx.applicants = set(), []
        self._gates, self._now = gates.lock(tx, keys) if keys else ({}, 0.0)
        self._in_hand = {applicant.place: applicant for applicant in self._applicants}
        self._ranks: dict[str, int] = {}
        self._turns = ReviewTurns(tx)
        self._judged: set[int] = set()  # an applicant that waits in a lane comes up twice
        self._granted: list[tuple[Place, Demand, float]] = []  # with their expiries
        self._woken: dict[int, _Waiter] = {}
        self._moved: dict[int, tuple[_Waiter, Gate]] = {}
        self._decide()
        self._wake_chunk_leaders()

    @property
    def woken(self) -> list[tuple[str, Place]]:
        """The queue and place of each job that `save` will make ready."""
        return [(waiter.queue, waiter.place) for waiter in self._woken.values()]

    @property
    def on_hold(self) -> set[str]:
        return {key for key, gate in self._gates.items() if gate.is_on_hold}

    @property
    def can_postpone(self) -> bool:
        """Whether the applicants that fit would keep their places until another review.

        Among fair turns, a follower that has just become the head of their group would go first.
        """
        if not (self._turns.wait_queues or any(each.has_fair_key for each in self._applicants)):
            return True
        admitted = {each.needs.wait_group for each in self._applicants if not each.refused_by}
        return not any(gate.head for key, gate in self._gates.items() if key in admitted)

    def postpone(self, places: Collection[Place]) -> None:
        """Keep room for these applicants, as for waiting jobs, in place of their permits."""
        for place, demand, _ in self._granted:
            if place in places:
                self._gates[demand.gate].used -= demand.weight
                self._gates[demand.gate].reserved += demand.weight
        self._granted = [each for each in self._granted if each[0] not in places]

    def save(self) -> None:
        granted = [(place[1] or None, demand, expiry) for place, demand, expiry in self._granted]
        permits.grant(self._tx, granted)
        self._wake_and_move()
        gates.save(self._tx, self._gates.values(), self._now)
        self._turns.save()

    def _decide(self) -> None:
        for entry in self._in_turn():
            if isinstance(entry, Applicant):
                if id(entry) not in self._judged:
                    self._judged.add(id(entry))
                    self._admit(entry)
            elif isinstance(entry, _Head):
                entry.wait_group.closed = True
            elif entry.gate.is_wait_group:
                self._follow(entry)
            else:
                self._make_room_for(entry)
        for applicant in self._applicants:
            if applicant.may_want and not applicant.refused_by:
                self._offer(applicant)

    def _in_turn(self) -> Iterable[Applicant | _Waiter | _Head]:
        applying_at = Counter(key for each in self._applicants for key in each.needs.gates)
        sources: list[Iterable[Applicant | _Waiter | _Head]] = []
        queues = {each.queue for each in self._applicants}
        first_pages: dict[waiters.Line, int] = {}
        heads = {key: gate.head[1] for key, gate in self._gates.items() if gate.head}
        for gate in self._gates.values():
            gate.head = None if gate.head in self._in_hand else gate.head
            sources += [[_Head(gate.head, gate.head_queue, gate)]] if gate.head else []
            queues.update(gate.queues, [gate.head_queue])
            room = max((gate.capacity or 0) - gate.used, 0)
            first_page = applying_at[gate.key] + min(room, ENOUGH_AWAKE) + 4
            for queue in () if is_chunk_gate(gate.key) else gate.queues:
                first_pages[waiters.Line(gate.key, queue)] = first_page
        if first_pages:
            sources += self._waiting_in(first_pages, heads)
        if len(named := set(filter(None, queues))) > 1 and (sources or self._is_contested()):
            self._ranks = self._served.ranks(named)
        if not sources and any(each.has_fair_key for each in self._applicants):
            # Their claim has put them in turn already.
            return sorted(self._applicants, key=lambda each: self._turn_of(each)[:2])
        self._applicants.sort(key=self._turn_of)
        if not sources:
            return self._applicants
        return heapq.merge(self._applicants, *sources, key=self._turn_of)

    def _waiting_in(
        self, first_pages: Mapping[waiters.Line, int], heads: Mapping[str, int]
    ) -> Iterator[Iterator[Applicant | _Waiter]]:
        by_id = waiters.in_order(self._tx, first_pages)
        read_shared = gate_probes.send_for_shared(self._tx, list(first_pages))
        self._tx.once(_read_cluster)  # now, to share the round trip of the rows
        self._turns.arrange(read_shared(), heads, self._applicants)
        for ((key, queue), first_page), rows in zip(first_pages.items(), by_id, strict=True):
            gate = self._gates[key]
            yield self._waiters_at(gate, queue, self._turns.rows_at(gate, queue, rows, first_page))

    def _is_contested(self) -> bool:
        """Whether some applicant may not fit. If all fit, their order does not matter."""
        wanted: Counter[str] = Counter()
        demands = [demand for each in self._applicants for demand in each.needs.demands]
        for demand in demands:
            wanted[demand.gate] += demand.weight
        return any(
            demand.limit and self._gates[demand.gate].used + wanted[demand.gate] > demand.limit
            for demand in demands
        )

    def _turn_of(self, entry: Applicant | _Waiter | _Head) -> tuple[int, ...]:
        tier, job_id = entry.place
        return self._ranks.get(entry.queue or "", 0), tier, *self._turns.position_of(job_id)

    def _admit(self, applicant: Applicant) -> None:
        demands, wait_group = (
            applicant.needs.demands,
            self._gates.get(applicant.needs.wait_group or ""),
        )
        if wait_group and wait_group.closed:
            applicant.refused_by = wait_group
        elif obstacle := self._obstacle(demands):
            applicant.refused_by = obstacle
            if wait_group:
                wait_group.closed, wait_group.head = True, applicant.place
        else:
            for demand in demands:
                if demand.weight and not demand.probe:
                    self._grant(applicant, demand)

    def _offer(self, applicant: Applicant) -> None:
        for demand in applicant.may_want:
            if self._gates[demand.gate].has_room_to_spare(demand):
                self._grant(applicant, demand, permits.ON_OFFER if demand.is_lock else None)
                applicant.offered += (demand,)

    def _grant(self, applicant: Applicant, demand: Demand, expiry: float | None = None) -> None:
        gate, expiry = self._gates[demand.gate], expiry or permits.expiry_of(demand, self._now)
        gate.used += demand.weight
        gate.next_expiry = min(gate.next_expiry, expiry)
        self._granted.append((applicant.place, demand, expiry))

    def _make_room_for(self, waiter: _Waiter) -> None:
        wait_group = self._gates.get(waiter.needs.wait_group or "")
        here = [demand for demand in waiter.needs.demands if demand.gate == waiter.gate.key]
        if wait_group and wait_group.closed and wait_group.head != waiter.place:
            self._moved[waiter.place[1]] = waiter, wait_group
        elif not self._obstacle(here):
            self._wake(waiter, here)

    def _follow(self, waiter: _Waiter) -> None:
        """Wake the first job of a wait group that has no head, or else make it the head."""
        wait_group, demands = waiter.gate, waiter.needs.demands
        if wait_group.closed:
            return
        if any(demand.gate not in self._gates for demand in demands):
            wait_group.closed = True
            self._wake(waiter, [])  # its claim will lock the gates that this review lacks
        elif obstacle := self._obstacle(demands):
            wait_group.closed, wait_group.head = True, waiter.place
            self._moved[waiter.place[1]] = waiter, obstacle
        else:
            self._wake(waiter, demands)

    def _wake_chunk_leaders(self) -> None:
        """Not while a head waits at a limit: that closes the gate, and its claim reviews it."""
        open_gates = {key for key, gate in self._gates.items() if not gate.closed}
        chunk_gates = set(filter(is_chunk_gate, open_gates))
        # Who is left at these is known only once the claim has taken its members.
        being_claimed = chunk_gates & {each.needs.wait_group for each in self._applicants}
        self._tx.gates |= being_claimed
        gatherings = [
            (self._gates[key], queue, Gathering(self._tx, key, queue))
            for key in chunk_gates - being_claimed
            for queue in self._gates[key].queues
        ]
        for gate, queue, gathering in gatherings:
            leaders, next_due_at = gathering.leaders(self._now)
            gate.close_until(next_due_at)
            for place in leaders:
                self._wake(_Waiter(place, Needs([]), gate, queue, is_awake=False), [])

    def _obstacle(self, demands: Iterable[Demand]) -> Gate | None:
        """Find the first gate with no room for these demands, and close it."""
        for demand in demands:
            if not (gate := self._gates[demand.gate]).has_room(demand):
                gate.closed = True
                return gate
        return None

    def _wake(self, waiter: _Waiter, room: Iterable[Demand]) -> None:
        for demand in room:
            self._gates[demand.gate].reserved += 0 if demand.probe else demand.weight
        if not waiter.is_awake:
            self._woken[waiter.place[1]] = waiter

    def _waiters_at(
        self, gate: Gate, queue: str, rows: Iterable[waiters.Row]
    ) -> Iterator[Applicant | _Waiter]:
        last_applicant = self._turn_of(self._applicants[-1]) if self._applicants else None
        awake = 0
        is_open = self._is_served_and_unpaused(queue)
        by_lane, walked = self._turns.wait_queues.get((gate.key, queue)), 0
        for row in rows:
            place, is_awake = (row.tier, row.id), row.state == State.READY
            if applicant := self._in_hand.get(place):
                if by_lane:
                    yield applicant
                    if gate.closed and gate.head != place:
                        return
                    by_lane.choose(row)
                continue
            if not is_open:
                # The queue is paused or has no worker, so reserving room for its jobs would only
                # block other queues. Its first job is left ready: when a worker claims that one
                # at last, the claim reviews this gate and wakes the rest.
                yield _Waiter(place, Needs([]), gate, queue, is_awake)
                if by_lane:
                    by_lane.choose(row)
                return
            needs = self._needs.of(row.handler, queue, row.policy)
            # A job that costs more than the whole limit is woken, so that its claim buries it.
            waiter = _Waiter(place, Needs([]) if needs.oversized else needs, gate, queue, is_awake)
            yield waiter
            if by_lane and (not gate.closed or row.id in self._woken or row.id in self._moved):
                by_lane.choose(row)
            awake += is_awake and row.id not in self._moved
            is_past_applicants = not last_applicant or self._turn_of(waiter) > last_applicant
            if walked == MOST_WALKED or (awake >= ENOUGH_AWAKE and is_past_applicants):
                pause = 0 if row.id in self._moved else gates.RECHECK_RESERVED_ROOM
                gate.close_until(self._now + pause)
            if gate.closed:
                return
            walked += 1

    def _wake_and_move(self) -> None:
        free = waiters.lock_if_free(self._tx, [*self._woken, *self._moved])
        waiters.wake(self._tx, self._woken.keys() & free)
        waiters.hold(self._tx, {job: to.key for job, (_, to) in self._moved.items() if job in free})
        self._tx.woken.update(waiter.queue for waiter in self._woken.values())
        for waiter in [*self._woken.values(), *(waiter for waiter, _ in self._moved.values())]:
            if waiter.place[1] not in free:
                waiter.gate.close_until(self._now + RETRY_LOCKED_AFTER)

    def _is_served_and_unpaused(self, queue: str) -> bool:
        return self._served.includes(queue) and queue not in self._controls.paused

    @property
    def _served(self) -> workers.Served:
        return self._tx.once(_read_cluster)[0]

    @property
    def _controls(self) -> controls.Controls:
        return self._tx.once(_read_cluster)[1]

    @cached_property
    def _needs(self) -> NeedsUnder:
        return NeedsUnder(self._controls.budgets)


def _read_cluster(tx: Transaction) -> tuple[workers.Served, controls.Controls]:
    read_controls = controls.send_for(tx)
    return workers.served_in_order(tx), read_controls()
