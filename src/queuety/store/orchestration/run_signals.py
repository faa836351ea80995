"""The signals of workflow runs, their keys, and the reservation of a wait.

A caller's transaction must not lock a run, yet a wait that it has answered must not time out before
the commit. So it takes a shared lock on the run's first timeline event, a row that never changes.
Whoever would end a wait tries that lock, without waiting, before it reads the signals.
"""

from __future__ import annotations

import secrets
from collections.abc import Collection, Sequence
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import select

from queuety.store.db.sql import LIMIT, Upsert, delete_rows, param, select_rows, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables.orchestration import events, signal_keys, signals


class SignalRow(NamedTuple):
    id: int
    name: str
    data: str


class Look(NamedTuple):
    signal: SignalRow | None
    is_reserved: bool  # an answer may be about to commit, so the wait must not time out


_ADD = signals.insert().inline()
_OLDEST = (
    select(signals.c.id, signals.c.data)
    .where(signals.c.run_id == param("run", signals.c.run_id))
    .where(signals.c.name == param("named", signals.c.name))
    .order_by(signals.c.id)
    .limit(1)
)
_DELETE = delete_rows(signals)
_UNHEARD = select(signals.c.id, signals.c.run_id).where(signals.c.unheard == 1).limit(LIMIT)
_MARK_HEARD = update_rows(signals).values(unheard=None)

_KEY = select_rows(signal_keys, signal_keys.c.token)
_LOCK_KEY = _KEY.with_for_update()
_ADD_KEY = Upsert(signal_keys)

_timeline = events.alias("timeline")
# Ordered by both columns of its index, or a planner may walk the primary key from its start.
_FIRST_EVENT = (
    select(_timeline.c.id)
    .where(_timeline.c.run_id >= param("run", events.c.run_id))
    .order_by(_timeline.c.run_id, _timeline.c.id)
    .limit(1)
)
_RESERVE = select_rows(events, events.c.run_id).with_for_update(read=True)
_TRY_LOCK = (
    select(events.c.id)
    .where(events.c.id == _FIRST_EVENT.scalar_subquery())
    .with_for_update(skip_locked=True)
)


def add(tx: Transaction, run_id: int, name: str, data: str, wait: int | None = None) -> None:
    """With `wait`, it is an answer, which only the wait of that number can take."""
    if wait is not None:
        name, data = _answer_to(wait), f"{name}\n{data}"
    tx.run(_ADD, run_id=run_id, name=name, data=data, unheard=1 if tx.foreign else None)


def look(tx: Transaction, run_id: int, wait: int, names: Sequence[str]) -> Look:
    """The wait's own answer, or else the oldest signal with one of the names. One round trip."""
    lock = None if tx.store.dialect.is_local else tx.send_query(_TRY_LOCK, run=run_id)
    answers = tx.send_query(_OLDEST, run=run_id, named=_answer_to(wait))
    by_name = {name: tx.send_query(_OLDEST, run=run_id, named=name) for name in names}
    for signal_id, text in answers.rows:
        return Look(SignalRow(signal_id, *text.split("\n", 1)), is_reserved=False)
    if lock is not None and not lock.rows:
        return Look(None, is_reserved=True)
    found = (SignalRow(row[0], name, row[1]) for name, sent in by_name.items() for row in sent.rows)
    return Look(min(found, default=None), is_reserved=False)


def drop(tx: Transaction, signal_id: int) -> None:
    tx.run(_DELETE, ids=[signal_id])


def unheard(tx: Transaction, limit: int) -> dict[int, int]:
    """Each signal's id, with that of its run."""
    return dict(tx.rows(_UNHEARD, limit=limit))


def mark_heard(tx: Transaction, signal_ids: Collection[int]) -> None:
    tx.run(_MARK_HEARD, ids=signal_ids)


def take_key(tx: Transaction, run_id: int, key: str | int) -> bool:
    """Whether it was unused. Text is a user's key, and a number is a wait's.

    It waits for a transaction that has taken the same, so call it before locking the run.
    """
    digest = sha256(ascii((run_id, key)).encode()).hexdigest()
    if tx.committed_rows(_KEY, ids=[digest]):
        return False
    token = secrets.randbits(62)
    tx.send(_ADD_KEY, digest=digest, run_id=run_id, token=token)
    return bool(tx.value(_LOCK_KEY, ids=[digest]) == token)


def reserve(tx: Transaction, run_id: int) -> bool:
    """Keep the run's waits open until a caller commits. False if its snapshot hides the run."""
    if tx.store.dialect.is_local:
        return True  # it has the only write lock
    event_ids = {event_id for (event_id,) in tx.committed_rows(_FIRST_EVENT, run=run_id)}
    return run_id in tx.column(_RESERVE, ids=event_ids)


def _answer_to(wait: int) -> str:
    return f"\t{wait}"  # no signal's name has a tab in it
