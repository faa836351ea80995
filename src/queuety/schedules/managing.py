"""What people do to schedules by hand, and what they see of them."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf

from queuety.errors import OptionError, ScheduleNotFound
from queuety.jobs.drafts import Draft
from queuety.jobs.payloads import decode_json
from queuety.schedules.declaration import Declaration, decode_draft, encode_draft
from queuety.schedules.firing import enqueue_for
from queuety.schedules.records import ScheduleRecord
from queuety.schedules.timing import Timing, decode_timing
from queuety.store import schedules
from queuety.store.reports import moment
from queuety.store.schedules import ScheduleRow
from queuety.store.transaction import Transaction


def add(tx: Transaction, name: str, timing: Timing, job: Draft) -> None:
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


def run_now(
    tx: Transaction, name: str, declared: tuple[Declaration, Draft] | None
) -> tuple[int, bool]:
    if declared is None:
        return enqueue_for(tx, _lock(tx, name), stored_job(tx, name))
    declaration, job = declared
    unstored = ScheduleRow(name, declaration.timing.encode(), tx.now - declaration.age, tx.now)
    return enqueue_for(tx, schedules.add_or_lock(tx, unstored, encode_draft(job)), job)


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
    tick = timing.tick_after(row.counted_from) if active else inf
    return ScheduleRecord(
        name=row.name,
        handler=job.handler,
        payload=decode_json(job.payload),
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
    )


def _lock(tx: Transaction, name: str) -> ScheduleRow:
    if row := schedules.lock(tx, name):
        return row
    raise ScheduleNotFound(f"there is no schedule {name!r}")


def _refuse_if_declared(tx: Transaction, row: ScheduleRow) -> None:
    if (row.declared_until or 0) > tx.now:
        raise OptionError(
            f"the schedule {row.name!r} is declared in a worker's code: change it there"
        )
