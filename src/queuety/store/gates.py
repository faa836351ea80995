"""Gates as a review holds them: locked, swept, and with their line of waiting jobs."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlalchemy import func, select

from queuety.jobs.demands import Demand
from queuety.store import permits as permit_store
from queuety.store.sql import (
    FOREVER,
    LIMIT,
    NOW,
    Upsert,
    delete_rows,
    param,
    select_rows,
)
from queuety.store.tables import gates, jobs, permits
from queuety.store.transaction import Transaction

RECHECK_RESERVED_ROOM = 1.0  # the job it is kept for may never be claimed
TIDY_AT_MOST_EVERY = 5.0

_LOCK = Upsert(gates)
_SAVE = Upsert(gates, "used", "capacity", "wake_at")
_DELETE = delete_rows(gates)
_WAITING_HERE = jobs.c.held_by == gates.c.gate
_READ = select_rows(
    gates,
    gates.c.gate,
    gates.c.used,
    gates.c.capacity,
    select(func.min(permits.c.expires_at)).where(permits.c.gate == gates.c.gate).scalar_subquery(),
    select(func.min(jobs.c.queue)).where(_WAITING_HERE).scalar_subquery(),
    select(func.max(jobs.c.queue)).where(_WAITING_HERE).scalar_subquery(),
)
_NEXT_QUEUE = select(func.min(jobs.c.queue)).where(
    jobs.c.held_by == param("gate", jobs.c.held_by), jobs.c.queue > param("above", jobs.c.queue)
)
_DUE = select(gates.c.gate).where(gates.c.wake_at <= NOW).order_by(gates.c.wake_at).limit(LIMIT)


@dataclass(slots=True)
class Gate:
    key: str
    used: int
    capacity: int | None
    next_expiry: float
    queues: list[str]  # those with jobs waiting here
    reserved: int = 0  # for waiting jobs that fit, and have yet to be claimed
    closed: bool = False  # somebody did not fit, and nobody may overtake

    def has_room(self, demand: Demand) -> bool:
        if demand.limit is None:
            return True
        self.capacity = demand.limit
        return not self.closed and self.used + self.reserved + demand.weight <= demand.limit

    def wake_at(self, now: float) -> float:
        if not self.closed:
            return max(self.next_expiry, now + TIDY_AT_MOST_EVERY)
        return min(self.next_expiry, now + RECHECK_RESERVED_ROOM if self.reserved else FOREVER)


def lock(tx: Transaction, keys: Collection[str]) -> tuple[dict[str, Gate], float]:
    """The gates, made if need be, and the time at which we had them."""
    tx.run_each(_LOCK, ({"gate": key, "used": 0, "wake_at": FOREVER} for key in sorted(keys)))
    tx.holds_gates = True
    now = tx.read_clock()
    freed = permit_store.sweep(tx, keys, now)
    found = {}
    for key, used, capacity, expiry, first, last in tx.rows(_READ, ids=keys):
        queues = [first] if first else []
        while queues and queues[-1] != last:
            queues.append(tx.value(_NEXT_QUEUE, gate=key, above=queues[-1]) or last)
        next_expiry = FOREVER if expiry is None else expiry
        found[key] = Gate(key, used - freed[key], capacity, next_expiry, queues)
    return found, now


def save(tx: Transaction, reviewed: Iterable[Gate], now: float) -> None:
    """A gate that nothing uses or waits for is deleted, so one-off keys leave nothing behind."""
    kept, spent = [], []
    for gate in reviewed:
        if gate.used or gate.closed:
            values = {"used": gate.used, "capacity": gate.capacity, "wake_at": gate.wake_at(now)}
            kept.append({"gate": gate.key, **values})
        else:
            spent.append(gate.key)
    tx.run_each(_SAVE, kept)
    tx.run(_DELETE, ids=spent)


def mark_due(tx: Transaction) -> None:
    """Have a slice of the gates reviewed whose time has come."""
    tx.gates.update(tx.column(_DUE, limit=500))
