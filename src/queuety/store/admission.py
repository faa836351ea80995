"""Who may pass a gate. One review serves claims, middleware, limiters and freed room alike.

Under the gates' locks it walks everybody who wants them, by priority and then id. An applicant
that fits gets its permits. A waiting job that fits has its room kept, and is made ready to be
claimed. The first that does not fit closes the gate to all behind it, so none is starved.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from queuety.jobs.demands import Demand
from queuety.store import controls, gates, permits, waiters, workers
from queuety.store.gates import Gate, Place
from queuety.store.parties import Needs, NeedsUnder
from queuety.store.states import State
from queuety.store.transaction import Transaction

MOST_WALKED = 1000  # per line and review
ENOUGH_AWAKE = 32  # claiming them brings the next review
RETRY_LOCKED_AFTER = 0.1


@dataclass(slots=True)
class Applicant:
    place: Place  # with an id of 0 for a limiter or a throttle, whose permits only time ends
    needs: Needs
    refused_by: Gate | None = None


class _Waiter(NamedTuple):
    place: Place
    needs: Needs
    gate: Gate
    queue: str
    is_awake: bool


class _Scout(NamedTuple):
    place: Place
    party: Gate


def review(tx: Transaction, applicants: Sequence[Applicant] = ()) -> None:
    """Review `tx.gates` and those that `applicants` need. Sets `refused_by` on the refused."""
    keys = tx.gates.union(*(applicant.needs.gates for applicant in applicants))
    tx.gates = set()
    if keys:
        _Review(tx, keys, applicants).run()


class _Review:
    def __init__(self, tx: Transaction, keys: set[str], applicants: Sequence[Applicant]) -> None:
        self._tx = tx
        self._gates, self._now = gates.lock(tx, keys)
        self._applicants = sorted(applicants, key=_PLACE)
        self._in_hand = {applicant.place for applicant in applicants}
        self._applying_at = Counter(key for each in applicants for key in each.needs.gates)
        self._granted: list[tuple[int | None, Demand]] = []
        self._woken: dict[int, _Waiter] = {}
        self._moved: dict[int, tuple[_Waiter, Gate]] = {}

    def run(self) -> None:
        lines: list[Iterable[Applicant | _Waiter | _Scout]] = [self._applicants]
        for gate in self._gates.values():
            gate.scout = None if gate.scout in self._in_hand else gate.scout
            lines += [[_Scout(gate.scout, gate)]] if gate.scout else []
            lines += [self._line(gate, queue) for queue in gate.queues]
        for entry in heapq.merge(*lines, key=_PLACE):
            if isinstance(entry, Applicant):
                self._admit(entry)
            elif isinstance(entry, _Scout):
                entry.party.closed = True
            elif entry.gate.is_party:
                self._follow(entry)
            else:
                self._make_room_for(entry)
        permits.grant(self._tx, self._granted, self._now)
        self._wake_and_move()
        gates.save(self._tx, self._gates.values(), self._now)

    def _admit(self, applicant: Applicant) -> None:
        demands, party = applicant.needs.demands, self._gates.get(applicant.needs.party or "")
        if party and party.closed:
            applicant.refused_by = party
        elif obstacle := self._obstacle(demands):
            applicant.refused_by = obstacle
            if party:
                party.closed, party.scout = True, applicant.place
        else:
            for demand in demands:
                if demand.weight and not demand.probe:
                    gate = self._gates[demand.gate]
                    gate.used += demand.weight
                    gate.next_expiry = min(gate.next_expiry, permits.expiry_of(demand, self._now))
                    self._granted.append((applicant.place[1] or None, demand))

    def _make_room_for(self, waiter: _Waiter) -> None:
        party = self._gates.get(waiter.needs.party or "")
        here = [demand for demand in waiter.needs.demands if demand.gate == waiter.gate.key]
        if party and party.closed and party.scout != waiter.place:
            self._moved[waiter.place[1]] = waiter, party
        elif not self._obstacle(here):
            self._wake(waiter, here)

    def _follow(self, waiter: _Waiter) -> None:
        """With no scout ahead of it, a member of a party goes on, or else is the next scout."""
        party, demands = waiter.gate, waiter.needs.demands
        if party.closed:
            return
        if any(demand.gate not in self._gates for demand in demands):
            party.closed = True
            self._wake(waiter, [])  # its claim will lock them all
        elif obstacle := self._obstacle(demands):
            party.closed, party.scout = True, waiter.place
            self._moved[waiter.place[1]] = waiter, obstacle
        else:
            self._wake(waiter, demands)

    def _obstacle(self, demands: Iterable[Demand]) -> Gate | None:
        """The first gate with no room, which is closed from now on."""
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

    def _line(self, gate: Gate, queue: str) -> Iterator[_Waiter]:
        last_applicant = self._applicants[-1].place if self._applicants else waiters.FRONT
        rows = waiters.line(self._tx, gate.key, queue, self._applying_at[gate.key] + 4)
        awake = 0
        for walked, row in enumerate(row for row in rows if row[:2] not in self._in_hand):
            place, is_awake = (row.tier, row.id), row.state == State.READY
            if not self._is_moving(queue):
                # Its line keeps no room. Its head stays ready, to restart it when claimed.
                yield _Waiter(place, Needs([]), gate, queue, is_awake)
                return
            needs = self._needs.of(row.handler, queue, row.policy)
            # One that could never fit is woken, for its claim to bury it.
            yield _Waiter(place, Needs([]) if needs.oversized else needs, gate, queue, is_awake)
            awake += is_awake and row.id not in self._moved
            if walked == MOST_WALKED or (awake >= ENOUGH_AWAKE and place > last_applicant):
                pause = 0 if row.id in self._moved else gates.RECHECK_RESERVED_ROOM
                gate.close_until(self._now + pause)
            if gate.closed:
                return

    def _wake_and_move(self) -> None:
        free = waiters.lock_if_free(self._tx, [*self._woken, *self._moved])
        waiters.wake(self._tx, self._woken.keys() & free)
        waiters.hold(self._tx, {job: to.key for job, (_, to) in self._moved.items() if job in free})
        self._tx.woken.update(waiter.queue for waiter in self._woken.values())
        for waiter in [*self._woken.values(), *(waiter for waiter, _ in self._moved.values())]:
            if waiter.place[1] not in free:
                waiter.gate.close_until(self._now + RETRY_LOCKED_AFTER)

    def _is_moving(self, queue: str) -> bool:
        is_served = self._tx.once(workers.served_queues).includes(queue)
        return is_served and queue not in self._tx.once(controls.read).paused

    @cached_property
    def _needs(self) -> NeedsUnder:
        return NeedsUnder(self._tx.once(controls.read).budgets)


_PLACE = attrgetter("place")
