"""Holds: until a hold ends, the rate limits and concurrency groups with its key admit nothing.

A hold is a row of `controls`, so every worker hears of it as it does of a pause. Its value is its
end, in milliseconds.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping

from sqlalchemy import select

from queuety.jobs.demands import hold_name, hold_name_of
from queuety.store.cluster import releases
from queuety.store.db.sql import LIMIT, NOW, Upsert, among, param
from queuety.store.db.transaction import EVERY_QUEUE, Transaction
from queuety.store.schema.tables import controls, gates

KIND = "hold"
SLICE = 1000

_IS_HOLD = controls.c.kind == KIND
_IS_NAMED = _IS_HOLD & among(controls.c.name, "names")
_HAS_ENDED = controls.c.value <= NOW * 1000
_ACTIVE = select(controls.c.name, controls.c.value).where(_IS_HOLD, ~_HAS_ENDED)
_ENDS = select(controls.c.name, controls.c.value).where(_IS_NAMED)
_ENDED = select(controls.c.name).where(_IS_HOLD, _HAS_ENDED).limit(LIMIT)
_INSERT_OR_LOCK = Upsert(controls)
_END = param("ends_at", controls.c.value)
_PROLONG = controls.update().where(_IS_NAMED, controls.c.value < _END).values(value=_END)
_RELEASE = controls.delete().where(_IS_NAMED, ~_HAS_ENDED)
_PURGE = controls.delete().where(_IS_NAMED, _HAS_ENDED)
_GATES_LIKE = select(gates.c.gate).where(gates.c.gate.like(param("pattern", gates.c.gate)))


def hold(tx: Transaction, key: str, seconds: float) -> None:
    releases.require_upgraded_workers(tx, "hold", "go on starting the jobs")
    place(tx, [{hold_name(key): seconds}])


def place(tx: Transaction, wanted: Iterable[Mapping[str, float]]) -> None:
    """Begin holds, each given as its name and its seconds from now. The later end wins."""
    # Sorted, so that rows are locked in one order and each name keeps its longest.
    longest = dict(sorted(each for lengths in wanted for each in lengths.items()))
    for name, seconds in longest.items():
        ends_at = int((tx.now + seconds) * 1000)
        tx.send(_INSERT_OR_LOCK, kind=KIND, name=name, value=ends_at)
        tx.send(_PROLONG, names=[name], ends_at=ends_at)
        tx.woken.add(EVERY_QUEUE)


def release(tx: Transaction, key: str) -> bool:
    """End a hold, and have its gates reviewed. False if there was none."""
    name = hold_name(key)
    was_held = bool(tx.send(_RELEASE, names=[name]).count)
    # A window's length is part of its gate's key. "_" stands in for whatever LIKE might misread.
    similar = tx.column(_GATES_LIKE, pattern="%:" + re.sub(r"[%\\]", "_", name))
    tx.gates.update(gate for gate in similar if hold_name_of(gate) == name)
    return was_held


def active(tx: Transaction) -> dict[str, float]:
    """When each hold ends, by name."""
    return {name: value / 1000 for name, value in tx.rows(_ACTIVE)}


def send_for_ends(tx: Transaction, keys: Collection[str]) -> Callable[[], dict[str, float]]:
    """Ask with the next round trip. The function gives, by gate, the end of its last hold."""
    names = {key: name for key in keys if (name := hold_name_of(key))}
    result = tx.send_query(_ENDS, names=set(names.values()))

    def ends() -> dict[str, float]:
        found = dict(result.rows)
        return {key: found[name] / 1000 for key, name in names.items() if name in found}

    return ends


def ended(tx: Transaction) -> list[str]:
    return tx.column(_ENDED, limit=SLICE)


def purge(tx: Transaction, names: Collection[str]) -> None:
    tx.send(_PURGE, names=names)
