"""Operators' controls: pauses, holds, budgets, and requests to stop a running job."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from sqlalchemy import select

from queuety.jobs.demands import gate_key
from queuety.store.db.sql import Upsert, param
from queuety.store.db.transaction import EVERY_QUEUE, Transaction
from queuety.store.schema.tables import controls

_ALL = select(controls.c.kind, controls.c.name, controls.c.value)
_SET = Upsert(controls, "value")
_CLEAR = controls.delete().where(
    controls.c.kind == param("of_kind", controls.c.kind),
    controls.c.name == param("of_name", controls.c.name),
)


@dataclass
class Controls:
    paused: set[str] = field(default_factory=set)
    budgets: dict[str, int] = field(default_factory=dict)  # by gate
    stops: dict[int, int] = field(default_factory=dict)  # job id to the state it is to end in
    holds: dict[str, int] = field(default_factory=dict)  # see `limits/holds.py`


def read(tx: Transaction) -> Controls:
    return send_for(tx)()


def send_for(tx: Transaction) -> Callable[[], Controls]:
    """Have the controls read with the next round trip. Gives the function that has them then."""
    result = tx.send_query(_ALL)
    return lambda: _parse(result.rows)


def _parse(rows: Iterable[tuple[str, str, int]]) -> Controls:
    found = Controls()
    for kind, name, value in rows:
        if kind == "pause":
            found.paused.add(name)
        elif kind == "budget":
            found.budgets[name] = value
        elif kind == "stop":
            found.stops[int(name)] = value
        elif kind == "hold":
            found.holds[name] = value
    return found


def set_paused(tx: Transaction, queue: str, paused: bool) -> None:
    _set(tx, "pause", queue, 1 if paused else None)
    tx.woken.add(queue)


def store_budgets(tx: Transaction) -> None:
    """Make this app's budgets everybody's. One of None is removed."""
    settings = tx.store.settings
    kinds = {
        "queue-budget": settings.queue_cost_budgets,
        "group-budget": settings.group_cost_budgets,
    }
    for kind, budgets in kinds.items():
        for name, budget in sorted(budgets.items()):
            _set(tx, "budget", gate_key(kind, name), budget)
            tx.gates.add(gate_key(kind, name))


def request_stop(tx: Transaction, job_id: int, state: int) -> None:
    _set(tx, "stop", str(job_id), int(state))
    tx.woken.add(EVERY_QUEUE)


def clear_stops(tx: Transaction, job_ids: Collection[int]) -> None:
    if job_ids:
        for job_id in sorted(read(tx).stops.keys() & job_ids):
            _set(tx, "stop", str(job_id), None)


def _set(tx: Transaction, kind: str, name: str, value: int | None) -> None:
    if value is None:
        tx.run(_CLEAR, of_kind=kind, of_name=name)
    else:
        tx.run(_SET, kind=kind, name=name, value=value)
