"""A workflow run's child rows: branch outputs, compensations and timeline."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import select

from queuety.store.db.sql import LIMIT, among, delete_rows, param
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables.orchestration import events, outputs, undos


class EventRow(NamedTuple):
    run_id: int
    type: str
    step: str | None
    detail: str | None
    job_id: int | None


_ADD_OUTPUTS = outputs.insert().inline()
_OUTPUTS = select(outputs.c.entries).where(among(outputs.c.run_id)).order_by(outputs.c.id)
_OUTPUT_IDS = select(outputs.c.id).where(among(outputs.c.run_id))
_DELETE_OUTPUTS = delete_rows(outputs)

_ADD_UNDO = undos.insert().inline()
_LAST_UNDO = (
    select(undos.c.id, undos.c.step_number, undos.c.output)
    .where(undos.c.run_id == param("run", undos.c.run_id))
    .order_by(undos.c.id.desc())
    .limit(1)
)
_DELETE_UNDOS = delete_rows(undos)

_ADD_EVENTS = events.insert().inline()
_LATEST_EVENTS = (
    select(*(events.c[name] for name in ("id", "at", "type", "step", "detail", "job_id")))
    .where(events.c.run_id == param("run", events.c.run_id))
    .order_by(events.c.id.desc())
    .limit(LIMIT)
)


def add_outputs(tx: Transaction, entries: Mapping[int, str]) -> None:
    tx.run_each(_ADD_OUTPUTS, ({"run_id": run, "entries": text} for run, text in entries.items()))


def outputs_of(tx: Transaction, run_id: int) -> list[str]:
    return tx.column(_OUTPUTS, ids=[run_id])


def drop_outputs(tx: Transaction, run_ids: Collection[int]) -> None:
    tx.run(_DELETE_OUTPUTS, ids=tx.column(_OUTPUT_IDS, ids=run_ids))


def push_undo(tx: Transaction, run_id: int, position: int, output: str) -> None:
    tx.run(_ADD_UNDO, run_id=run_id, step_number=position, output=output)


def pop_undo(tx: Transaction, run_id: int) -> tuple[int, str] | None:
    """The position and the output of the step that was pushed last."""
    for undo_id, position, output in tx.rows(_LAST_UNDO, run=run_id):
        tx.run(_DELETE_UNDOS, ids=[undo_id])
        return position, output
    return None


def add_events(tx: Transaction, rows: Iterable[EventRow]) -> None:
    tx.run_each(_ADD_EVENTS, ({**row._asdict(), "at": tx.now} for row in rows))


def latest_events(tx: Transaction, run_id: int, limit: int) -> list[Any]:
    return tx.rows(_LATEST_EVENTS, run=run_id, limit=limit)[::-1]
