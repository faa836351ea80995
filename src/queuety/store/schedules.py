"""The rows of schedules."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import select

from queuety.store.sql import Upsert, delete_rows, lock_rows, select_rows, update_rows
from queuety.store.states import State
from queuety.store.tables import jobs
from queuety.store.tables.orchestration import schedules
from queuety.store.transaction import Transaction


class ScheduleRow(NamedTuple):
    name: str
    timing: str
    counted_from: float
    declared_until: float | None
    last_run_at: float | None = None
    last_job_id: int | None = None


_COLUMNS = [schedules.c[name] for name in ScheduleRow._fields]
_ALL = select(*_COLUMNS).order_by(schedules.c.name)
_LOCK = lock_rows(schedules, *_COLUMNS)
_ADD_OR_LOCK = Upsert(schedules)
_SAVE = update_rows(schedules)
_SAVE_JOB = update_rows(schedules)
_JOBS = select_rows(schedules, schedules.c.name, schedules.c.job)
_DELETE = delete_rows(schedules)
_IS_LIVE = select_rows(jobs, jobs.c.id).where(jobs.c.state <= State.PROCESSING)


def read_all(tx: Transaction) -> list[ScheduleRow]:
    return [ScheduleRow(*row) for row in tx.rows(_ALL)]


def lock(tx: Transaction, name: str) -> ScheduleRow | None:
    return next((ScheduleRow(*row) for row in tx.rows(_LOCK, ids=[name])), None)


def add_or_lock(tx: Transaction, row: ScheduleRow, job: str) -> ScheduleRow:
    """The row of that name, which is `row` if there was none."""
    tx.run(_ADD_OR_LOCK, **row._asdict(), job=job)
    return lock(tx, row.name) or row


def save(tx: Transaction, row: ScheduleRow, job: str | None = None) -> None:
    values = row._asdict()
    tx.run(_SAVE, ids=[values.pop("name")], **values)
    if job is not None:
        tx.run(_SAVE_JOB, ids=[row.name], job=job)


def jobs_of(tx: Transaction, names: Collection[str]) -> dict[str, str]:
    return dict(tx.rows(_JOBS, ids=names))


def delete(tx: Transaction, name: str) -> None:
    tx.run(_DELETE, ids=[name])


def last_job_is_live(tx: Transaction, row: ScheduleRow) -> bool:
    return row.last_job_id is not None and bool(tx.rows(_IS_LIVE, ids=[row.last_job_id]))
