"""Adding, removing, running, pausing and listing schedules on request."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from typing import TypeAlias

from queuety.errors import OptionError, ScheduleNotFound
from queuety.jobs.drafts import Draft
from queuety.schedules.declaration import Declaration, decode_draft, encode_draft
from queuety.schedules.firing import enqueue_for
from queuety.schedules.records import ScheduleRecord
from queuety.schedules.timing import Timing, decode_timing, unknown_in_timing
from queuety.serialization import decode_payload
from queuety.store.cluster import guarded_options, releases
from queuety.store.db.transaction import Transaction
from queuety.store.orchestration import schedules
from queuety.store.orchestration.schedules import ScheduleRow
from queuety.store.queries.job_records import moment

InCode: TypeAlias = tuple[Declaration, Draft] | None  # what this app declares under a name


def add(tx: Transaction, name: str, timing: Timing, job: Draft) -> None:
    guarded_options.check(tx, [job])
    if timing.starts_run:
        releases.require_upgraded_workers(tx, "a scheduled workflow", "let its runs overlap")
    text = timing.encode()
    row = schedules.add_or_lock(tx, ScheduleRow(name, text, tx.now, None), "")
    _refuse_if_declared(tx, row)
    if row.timing != text or row.declared_until is not None:
        row = row._replace(timing=text, counted_from=tx.now, declared_until=None)
    schedules.save(tx, row, encode_draft(job))


def remove(tx: Transaction, name: str) -> None:
    _refuse_if_declared(tx, _lock(tx, name))
    schedules.delete(tx, name)


def stored_job(tx: Transaction, name: str) -> Draft:
    if job := schedules.jobs_of(tx, [name]).get(name):
        return decode_draft(job)
    raise ScheduleNotFound(f"there is no schedule {name!r}")


def run_now(tx: Transaction, name: str, declared: InCode) -> tuple[int, bool]:
    if declared:
        guarded_options.check(tx, [declared[1]])
    row = _lock(tx, name, declared)
    return enqueue_for(tx, row, declared[1] if declared else stored_job(tx, name))


def pause(tx: Transaction, name: str, declared: InCode) -> None:
    releases.require_upgraded_workers(tx, "pause_schedule", "go on firing the schedule")
    row = _lock(tx, name, declared)
    schedules.save_all(tx, [row._replace(paused_at=row.paused_at or tx.now)])


def resume(tx: Transaction, name: str, declared: InCode) -> None:
    row = _lock(tx, name, declared)
    if row.paused_at is not None:
        counted_from = decode_timing(row.timing).caught_up(row.counted_from, tx.now)
        schedules.save_all(tx, [row._replace(paused_at=None, counted_from=counted_from)])


def report(tx: Transaction, declared: Mapping[str, tuple[Timing, Draft]]) -> list[ScheduleRecord]:
    """The stored schedules, and those declared here that no worker has stored yet."""
    rows = {row.name: row for row in schedules.read_all(tx)}
    jobs = {name: decode_draft(job) for name, job in schedules.jobs_of(tx, rows).items()}
    for name, (timing, job) in declared.items():
        rows.setdefault(name, ScheduleRow(name, timing.encode(), tx.now, declared_until=0))
        jobs.setdefault(name, job)
    return [_record(rows[name], jobs[name], tx.now) for name in sorted(jobs)]


def _record(row: ScheduleRow, job: Draft, now: float) -> ScheduleRecord:
    timing = decode_timing(row.timing)
    active = row.declared_until is None or row.declared_until > now
    fires = active and row.paused_at is None and not unknown_in_timing(row.timing)
    tick = timing.tick_after(row.counted_from) if fires else inf
    return ScheduleRecord(
        name=row.name,
        handler=job.handler,
        payload=decode_payload(job.payload),
        queue=job.queue,
        cron=timing.cron,
        every=timing.every,
        timezone=timing.timezone,
        overlap=timing.overlap,
        in_code=row.declared_until is not None,
        active=active,
        next_run_at=None if tick == inf else moment(tick),
        last_run_at=None if row.last_run_at is None else moment(row.last_run_at),
        last_job_id=row.last_job_id,
        paused=row.paused_at is not None,
    )


def _lock(tx: Transaction, name: str, declared: InCode = None) -> ScheduleRow:
    """One that this app declares is stored first, if no worker has done so yet."""
    if declared:
        declaration, job = declared
        unstored = ScheduleRow(name, declaration.timing.encode(), tx.now - declaration.age, tx.now)
        return schedules.add_or_lock(tx, unstored, encode_draft(job))
    if row := schedules.lock(tx, name):
        return row
    raise ScheduleNotFound(f"there is no schedule {name!r}")


def _refuse_if_declared(tx: Transaction, row: ScheduleRow) -> None:
    if (row.declared_until or 0) > tx.now:
        raise OptionError(
            f"the schedule {row.name!r} is declared in a worker's code: change it there"
        )
