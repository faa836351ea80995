"""Gates as a review holds them: locked, swept, and with their line of waiting jobs."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from sqlalchemy import ColumnElement, ScalarSelect, select

from queuety.jobs.demands import Demand
from queuety.store import parties
from queuety.store import permits as permit_store
from queuety.store.sql import FOREVER, LIMIT, NOW, Upsert, delete_rows, param, select_rows
from queuety.store.tables import gates, jobs, permits
from queuety.store.transaction import Transaction

Place: TypeAlias = tuple[int, int]  # in a line: the tier, then the job's id

RECHECK_RESERVED_ROOM = 1.0  # the job it is kept for may never be claimed
RECHECK_PARTY = 30.0  # a budget's removal may leave its scout with a single gate, and no party
TIDY_AT_MOST_EVERY = 5.0


def _first(column: ColumnElement[Any], where: ColumnElement[bool], order: Any) -> ScalarSelect[Any]:
    # Not MIN or MAX: in a correlated subquery, MySQL reads the whole range for those.
    return select(column).where(where).order_by(order).limit(1).scalar_subquery()


_LOCK = Upsert(gates)
_SAVE = Upsert(gates, "used", "capacity", "scout", "wake_at")
_DELETE = delete_rows(gates)
_WAITS_HERE = jobs.c.held_by == gates.c.gate
_READ = select_rows(
    gates,
    NOW,
    _first(permits.c.expires_at, permits.c.gate == gates.c.gate, permits.c.expires_at),
    gates.c.gate,
    gates.c.used,
    gates.c.capacity,
    gates.c.scout,
    select(jobs.c.tier)
    .where(jobs.c.id == gates.c.scout, jobs.c.held_by != gates.c.gate)
    .scalar_subquery(),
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
    scout: Place | None  # of a party's gate
    reserved: int = 0  # for waiting jobs that fit, and have yet to be claimed
    closed: bool = False  # somebody did not fit, and nobody may overtake

    @property
    def is_party(self) -> bool:
        return self.key.startswith(parties.PREFIX)

    def has_room(self, demand: Demand) -> bool:
        if demand.limit is None:
            return True
        self.capacity = demand.limit
        fits = self.used + self.reserved + demand.weight <= demand.limit
        return fits and (demand.probe or not self.closed)

    def close_until(self, moment: float) -> None:
        self.closed, self.next_expiry = True, min(self.next_expiry, moment)

    def wake_at(self, now: float) -> float:
        if not self.closed:
            return max(self.next_expiry, now + TIDY_AT_MOST_EVERY)
        if self.is_party:
            return min(self.next_expiry, now + RECHECK_PARTY)
        return min(self.next_expiry, now + RECHECK_RESERVED_ROOM if self.reserved else FOREVER)


def may_lock(tx: Transaction, keys: Iterable[str]) -> bool:
    """Everybody locks gates in the order of their keys, or two could wait for each other."""
    if tx.store.dialect.is_local or not tx.held_gates:
        return True
    last = max(tx.held_gates)
    return all(key in tx.held_gates or key > last for key in keys)


def lock(tx: Transaction, keys: Collection[str]) -> tuple[dict[str, Gate], float]:
    """The gates, made if need be, and the time at which we had them."""
    tx.run_each(_LOCK, ({"gate": key, "used": 0, "wake_at": FOREVER} for key in sorted(keys)))
    tx.held_gates.update(keys)
    rows = tx.rows(_READ, ids=keys)
    now = float(rows[0][0])
    if lapsed := [key for _, expiry, key, *_ in rows if expiry is not None and expiry <= now]:
        permit_store.sweep(tx, lapsed, now)
        rows = tx.rows(_READ, ids=keys)
    found = {}
    for _, expiry, key, used, capacity, scout_id, scout_tier, first, last in rows:
        queues = [first] if first else []
        while queues and queues[-1] != last:
            queues.append(tx.value(_NEXT_QUEUE, gate=key, above=queues[-1]) or last)
        scout = None if scout_tier is None else (scout_tier, scout_id)
        next_expiry = FOREVER if expiry is None else expiry
        found[key] = Gate(key, used - tx.freed.pop(key, 0), capacity, next_expiry, queues, scout)
    return found, now


def save(tx: Transaction, reviewed: Iterable[Gate], now: float) -> None:
    """A gate that nothing uses or waits for is deleted, so one-off keys leave nothing behind."""
    kept, spent = [], []
    for gate in reviewed:
        if gate.used or gate.closed:
            row = {"gate": gate.key, "used": gate.used, "capacity": gate.capacity}
            kept.append(row | {"scout": gate.scout and gate.scout[1], "wake_at": gate.wake_at(now)})
        else:
            spent.append(gate.key)
    tx.run_each(_SAVE, kept)
    tx.run(_DELETE, ids=spent)


def mark_due(tx: Transaction) -> None:
    """Have a slice of the gates reviewed whose time has come."""
    tx.gates.update(tx.column(_DUE, limit=500))
