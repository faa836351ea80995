"""Locking, reading and saving gates. A gate is the row that counts the use of one limit."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from sqlalchemy import ColumnElement, ScalarSelect, select

from queuety.jobs.demands import Demand
from queuety.store.db.sql import FOREVER, LIMIT, NOW, Upsert, delete_rows, param, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import NO_GATE
from queuety.store.limits import holds, wait_groups
from queuety.store.limits import permits as permit_store
from queuety.store.schema.tables import gates, jobs, permits

Place: TypeAlias = tuple[int, int]  # among waiting jobs: the tier, then the job's id

RECHECK_RESERVED_ROOM = 1.0  # seconds; the job that it is reserved for may never be claimed
# Removing a budget may leave a wait group's head with one gate, and so outside the wait group.
RECHECK_WAIT_GROUP = 30.0
RECHECK_HOLD = 10.0  # a release misses a gate whose row has yet to be committed
TIDY_AT_MOST_EVERY = 5.0


def _first(column: ColumnElement[Any], where: ColumnElement[bool], order: Any) -> ScalarSelect[Any]:
    # Not MIN or MAX: in a correlated subquery, MySQL reads the whole range for those.
    return select(column).where(where).order_by(order).limit(1).scalar_subquery()


_LOCK = Upsert(gates)
_SAVE = Upsert(gates, "used", "capacity", "head", "wake_at")
_DELETE = delete_rows(gates)
_WAITS_HERE = jobs.c.held_by == gates.c.gate
_WAITS_ELSEWHERE = (jobs.c.held_by != gates.c.gate) & (jobs.c.held_by != NO_GATE)
_IS_HEAD = (jobs.c.id == gates.c.head) & _WAITS_ELSEWHERE
_READ = select_rows(
    gates,
    NOW,
    _first(permits.c.expires_at, permits.c.gate == gates.c.gate, permits.c.expires_at),
    gates.c.gate,
    gates.c.used,
    gates.c.capacity,
    gates.c.head,
    select(jobs.c.tier).where(_IS_HEAD).scalar_subquery(),
    select(jobs.c.queue).where(_IS_HEAD).scalar_subquery(),
    _first(jobs.c.queue, _WAITS_HERE, jobs.c.queue),
    _first(jobs.c.queue, _WAITS_HERE, jobs.c.queue.desc()),
)
_NEXT_QUEUE = (
    select(jobs.c.queue)
    .where(jobs.c.held_by == param("gate", jobs.c.held_by))
    .where(jobs.c.queue > param("above", jobs.c.queue))
    .order_by(jobs.c.queue)
    .limit(1)
)
_DUE = select(gates.c.gate).where(gates.c.wake_at <= NOW).order_by(gates.c.wake_at).limit(LIMIT)


@dataclass(slots=True)
class Gate:
    key: str
    used: int
    capacity: int | None
    next_expiry: float
    queues: list[str]  # those with jobs waiting here
    head: Place | None  # on a wait group's gate, the job that waits at a real gate for the rest
    head_queue: str | None
    reserved: int = 0  # for waiting jobs that fit, and have yet to be claimed
    closed: bool = False  # a job did not fit, and later ones may not overtake it
    is_on_hold: bool = False
    is_on_offer: bool = False  # a lock, kept for a job that may not have started

    @property
    def is_wait_group(self) -> bool:
        return self.key.startswith(wait_groups.PREFIX)

    def has_room(self, demand: Demand) -> bool:
        if self.is_on_hold:
            self.capacity = demand.limit or self.capacity
            return False
        if demand.limit is None:
            return True
        self.capacity = demand.limit
        fits = self.used + self.reserved + demand.weight <= demand.limit
        return fits and (demand.probe or not self.closed)

    def has_room_to_spare(self, demand: Demand) -> bool:
        """Whether no job waits here, and this is a free lock or would leave half the room."""
        is_quiet = not (self.closed or self.queues)
        leaves_half = 2 * (self.used + demand.weight) <= (demand.limit or 0)
        return is_quiet and (leaves_half or demand.is_lock) and self.has_room(demand)

    def close_until(self, moment: float) -> None:
        self.closed, self.next_expiry = True, min(self.next_expiry, moment)

    def wake_at(self, now: float) -> float:
        if not self.closed:
            return max(self.next_expiry, now + TIDY_AT_MOST_EVERY)
        if self.is_wait_group:
            return min(self.next_expiry, now + RECHECK_WAIT_GROUP)
        return min(self.next_expiry, now + RECHECK_RESERVED_ROOM if self.reserved else FOREVER)


def may_lock(tx: Transaction, keys: Iterable[str]) -> bool:
    """Whether locking these gates now keeps to the order of keys, which prevents deadlocks."""
    if tx.store.dialect.is_local or not tx.held_gates:
        return True
    last = max(tx.held_gates)
    return all(key in tx.held_gates or key > last for key in keys)


def send_lock(tx: Transaction, keys: Collection[str]) -> None:
    """Lock the gates' rows, making those that are missing."""
    rows = [{"gate": key, "used": 0, "wake_at": FOREVER} for key in sorted(keys)]
    tx.store.dialect.insert_rows(tx, _LOCK, rows)
    tx.held_gates.update(keys)


def lock(tx: Transaction, keys: Collection[str]) -> tuple[dict[str, Gate], float]:
    """Lock and read the gates, deleting their expired permits. Also gives the database's time."""
    send_lock(tx, keys)
    hold_ends = holds.send_for_ends(tx, keys)
    rows = tx.rows(_READ, ids=keys)
    now = float(rows[0][0])
    if lapsed := [key for _, expiry, key, *_ in rows if expiry is not None and expiry <= now]:
        permit_store.sweep(tx, lapsed, now)
        rows = tx.rows(_READ, ids=keys)
    found, last_queues = {}, {}
    for _, expiry, key, used, capacity, head_id, head_tier, head_queue, first, last in rows:
        head = None if head_tier is None else (head_tier, head_id)
        next_expiry = FOREVER if expiry is None else min(expiry, FOREVER)
        queues, used = [first] if first else [], used - tx.freed.pop(key, 0)
        found[key] = Gate(key, used, capacity, next_expiry, queues, head, head_queue)
        found[key].is_on_offer = expiry == permit_store.ON_OFFER
        last_queues[key] = last
    for key, ends_at in hold_ends().items():
        if ends_at > now:
            found[key].is_on_hold = True
            found[key].next_expiry = min(found[key].next_expiry, ends_at, now + RECHECK_HOLD)
    _find_other_queues(tx, found.values(), last_queues)
    return found, now


def _find_other_queues(tx: Transaction, found: Collection[Gate], last: Mapping[str, str]) -> None:
    """List every queue with jobs waiting at each gate. The gates share each step's round trip."""
    while unfinished := [gate for gate in found if gate.queues[-1:] not in ([], [last[gate.key]])]:
        steps = [
            tx.send_query(_NEXT_QUEUE, gate=gate.key, above=gate.queues[-1]) for gate in unfinished
        ]
        for gate, step in zip(unfinished, steps, strict=True):
            gate.queues.append(step.rows[0][0] if step.rows else last[gate.key])


def save(tx: Transaction, reviewed: Iterable[Gate], now: float) -> None:
    """Write the gates back. Unused ones are deleted, so that one-off keys leave no rows."""
    kept, spent = [], []
    for gate in reviewed:
        if gate.used or gate.closed:
            row = {"gate": gate.key, "used": gate.used, "capacity": gate.capacity}
            kept.append(row | {"head": gate.head and gate.head[1], "wake_at": gate.wake_at(now)})
        else:
            spent.append(gate.key)
    tx.store.dialect.insert_rows(tx, _SAVE, kept)
    tx.send(_DELETE, ids=spent)


def mark_due(tx: Transaction) -> None:
    """Add a batch of the gates whose `wake_at` has passed to this transaction's review."""
    tx.gates.update(tx.column(_DUE, limit=500))
