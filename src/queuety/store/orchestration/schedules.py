"""The rows of schedules."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import select

from queuety.store.db.sql import Upsert, among, delete_rows, lock_rows, select_rows, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.schema.tables import jobs
from queuety.store.schema.tables.orchestration import run_keys, runs, schedules


class ScheduleRow(NamedTuple):
    name: str
    timing: str
    counted_from: float
    declared_until: float | None
    last_run_at: float | None = None
    last_job_id: int | None = None
    paused_at: float | None = None


_COLUMNS = [schedules.c[name] for name in ScheduleRow._fields]
_ALL = select(*_COLUMNS).order_by(schedules.c.name)
_LOCK = lock_rows(schedules, *_COLUMNS)
_ADD_OR_LOCK = Upsert(schedules)
_SAVE = update_rows(schedules)
_SAVE_JOB = update_rows(schedules)
_KEEP_DECLARED = update_rows(schedules)
_JOBS = select_rows(schedules, schedules.c.name, schedules.c.job)
_DELETE = delete_rows(schedules)
_IS_LIVE = select_rows(jobs, jobs.c.id).where(jobs.c.state <= State.PROCESSING)
_OF_LIVE_RUNS = (
    select(run_keys.c.digest)
    .join_from(run_keys, runs, runs.c.id == run_keys.c.run_id)
    .where(among(run_keys.c.digest), runs.c.finished_at.is_(None))
)


def read_all(tx: Transaction) -> list[ScheduleRow]:
    return [ScheduleRow(*row) for row in tx.rows(_ALL)]


def lock(tx: Transaction, name: str) -> ScheduleRow | None:
    return next(iter(lock_all(tx, [name])), None)


def lock_all(tx: Transaction, names: Collection[str]) -> list[ScheduleRow]:
    return [ScheduleRow(*row) for row in tx.rows(_LOCK, ids=names)]


def add_or_lock(tx: Transaction, row: ScheduleRow, job: str) -> ScheduleRow:
    """The row of that name, which is `row` if there was none."""
    return add_or_lock_all(tx, [row], job)[0]


def add_or_lock_all(tx: Transaction, rows: Collection[ScheduleRow], job: str) -> list[ScheduleRow]:
    tx.run_each(_ADD_OR_LOCK, ({**row._asdict(), "job": job} for row in rows))
    return lock_all(tx, [row.name for row in rows])


def save(tx: Transaction, row: ScheduleRow, job: str) -> None:
    save_all(tx, [row])
    tx.send(_SAVE_JOB, ids=[row.name], job=job)


def save_all(tx: Transaction, rows: Iterable[ScheduleRow]) -> None:
    for row in rows:
        values = row._asdict()
        tx.send(_SAVE, ids=[values.pop("name")], **values)


def keep_declared(tx: Transaction, names: Collection[str], until: float) -> None:
    tx.send(_KEEP_DECLARED, ids=names, declared_until=until)


def jobs_of(tx: Transaction, names: Collection[str]) -> dict[str, str]:
    return dict(tx.rows(_JOBS, ids=names))


def delete(tx: Transaction, name: str) -> None:
    tx.run(_DELETE, ids=[name])


def with_live_job(tx: Transaction, rows: Collection[ScheduleRow]) -> set[str]:
    """The names of those whose last job is pending or running."""
    live = set(tx.column(_IS_LIVE, ids={row.last_job_id for row in rows if row.last_job_id}))
    return {row.name for row in rows if row.last_job_id in live}


def run_key(job_id: int) -> str:
    """The idempotency key of the run that this job starts, which may outlive the job's row."""
    return sha256(f"started by job {job_id}".encode()).hexdigest()


def with_live_run(tx: Transaction, rows: Collection[ScheduleRow]) -> set[str]:
    """The names of those whose last job started a run that has not ended."""
    names = {run_key(row.last_job_id): row.name for row in rows if row.last_job_id}
    return {names[key] for key in tx.column(_OF_LIVE_RUNS, ids=names)}
