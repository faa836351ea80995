"""The transactions that store schedules and turn their ticks into jobs, many at a time."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from queuety.jobs.drafts import Draft
from queuety.jobs.policy import decode_policy
from queuety.schedules.declaration import decode_draft, encode_draft
from queuety.schedules.timing import Timing, decode_timing, unknown_in_timing
from queuety.store.cluster import releases
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import debounce
from queuety.store.jobs.enqueue import enqueue_follow_ups
from queuety.store.orchestration import schedules
from queuety.store.orchestration.schedules import ScheduleRow
from queuety.support import unknown_fields


class Declared(NamedTuple):
    """What this worker's code says of a schedule."""

    timing: Timing
    job: Draft
    declared_at: float


class Fired(NamedTuple):
    rows: list[ScheduleRow]  # as they are now
    left: list[str]  # the names of those that need a transaction of their own


def timing_of(row: ScheduleRow, declared: Mapping[str, Declared]) -> Timing | None:
    """None if it is paused, or if only other workers declare it or understand it."""
    if row.paused_at is not None:
        return None
    if row.name in declared:
        return declared[row.name].timing
    is_ours = row.declared_until is None and not unknown_in_timing(row.timing)
    return decode_timing(row.timing) if is_ours else None


def fire(
    tx: Transaction, names: Collection[str], declared: Mapping[str, Declared], now: float
) -> Fired:
    """Fire those that are still due at `now`, since another worker may have been first."""
    rows = {row.name: row for row in schedules.lock_all(tx, names)}
    timings = {
        name: timing
        for name, row in rows.items()
        if (timing := timing_of(row, declared)) and timing.tick_after(row.counted_from) <= now
    }
    busy = still_busy(tx, [rows[n] for n in timings if timings[n].overlap != "allow"])
    jobs = _jobs(tx, [name for name in timings if name not in busy], declared)
    # A debounced job whose key a caller has locked is fired at a later look.
    jobs = {name: job for name, job in jobs.items() if not debounce.is_locked(tx, job)}
    # A unique job may have to wait for its key, and must not hold up the others.
    left = [name for name, job in jobs.items() if job.unique_key and len(names) > 1]
    to_fire = [name for name in jobs if name not in left]
    skipped = [name for name in busy if timings[name].overlap == "skip"]
    for name in to_fire + skipped:
        counted_from = timings[name].caught_up(rows[name].counted_from, max(now, tx.now))
        rows[name] = rows[name]._replace(counted_from=counted_from)
    if to_fire:
        written = enqueue_follow_ups(tx, [jobs[name] for name in to_fire])
        for name, job_id in zip(to_fire, written.ids, strict=True):
            rows[name] = rows[name]._replace(last_run_at=tx.now, last_job_id=job_id)
    schedules.save_all(tx, [rows[name] for name in to_fire + skipped])
    return Fired(list(rows.values()), left)


def still_busy(tx: Transaction, rows: Collection[ScheduleRow]) -> set[str]:
    """The names of those whose last job, or the workflow run that it started, has not ended."""
    busy = schedules.with_live_job(tx, rows)  # first, since a job ends after starting its run
    starters = [row for row in rows if decode_timing(row.timing).starts_run]
    return busy | schedules.with_live_run(tx, starters) if starters else busy


def enqueue_for(tx: Transaction, row: ScheduleRow, job: Draft) -> tuple[int, bool]:
    """Write a job of a locked schedule. Gives its id, and whether that is a live twin's."""
    [job_id], duplicates = enqueue_follow_ups(tx, [job])
    schedules.save_all(tx, [row._replace(last_run_at=tx.now, last_job_id=job_id)])
    return job_id, bool(duplicates)


def store_declared(tx: Transaction, declared: Mapping[str, Declared]) -> list[ScheduleRow]:
    """Make the rows say what the code does, and keep them active for `stale_timeout`."""
    until = tx.now + tx.store.settings.stale_timeout
    rows = {row.name: row for row in schedules.lock_all(tx, declared)}
    missing = [
        ScheduleRow(name, one.timing.encode(), one.declared_at, until)
        for name, one in declared.items()
        if name not in rows
    ]
    rows |= {row.name: row for row in schedules.add_or_lock_all(tx, missing, "")}
    stored_jobs = schedules.jobs_of(tx, declared)
    for name, one in declared.items():
        job = encode_draft(one.job)
        if (rows[name].timing, stored_jobs[name]) != (one.timing.encode(), job):
            rows[name] = _redeclared(rows[name], one, tx.now)
            schedules.save(tx, rows[name], job)
    schedules.keep_declared(tx, declared, until)
    return [row._replace(declared_until=until) for row in rows.values()]


def _redeclared(row: ScheduleRow, declared: Declared, now: float) -> ScheduleRow:
    """A new expression must not catch up on ticks from before it existed. An owed tick stays."""
    timing = declared.timing.encode()
    is_new_cron = declared.timing.cron and row.timing != timing
    if is_new_cron and decode_timing(row.timing).tick_after(row.counted_from) > now:
        row = row._replace(counted_from=max(row.counted_from, declared.declared_at))
    return row._replace(timing=timing)


def _jobs(
    tx: Transaction, names: Sequence[str], declared: Mapping[str, Declared]
) -> dict[str, Draft]:
    stored = schedules.jobs_of(tx, [name for name in names if name not in declared])
    jobs = {name: declared[name].job for name in names if name in declared}
    for name, text in stored.items():
        job = decode_draft(text)
        if unknown := decode_policy(job.policy).unknown or unknown_fields.describe(text, job):
            releases.report_left(tx.store, f"The schedule {name!r}", unknown)
        else:
            jobs[name] = job
    return {name: jobs[name] for name in names if name in jobs}
