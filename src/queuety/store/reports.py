"""Reading jobs for people."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import func, select

from queuety.errors import JobNotFound, PayloadError
from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.options import Priority
from queuety.jobs.payloads import decode_json
from queuety.jobs.records import JobError, JobRecord, JobStatus
from queuety.store.reasons import Reasons
from queuety.store.sql import among, select_rows
from queuety.store.states import State
from queuety.store.tables import errors, jobs
from queuety.store.transaction import Transaction

IS_NOT_HOOK = func.coalesce(jobs.c.owner, "") != HOOK_OWNER

_JOBS = select_rows(jobs, *jobs.c).where(IS_NOT_HOOK)
_ENDING = select_rows(jobs, jobs.c.state, jobs.c.result, jobs.c.note).where(IS_NOT_HOOK)
_PAYLOAD = select_rows(jobs, jobs.c.payload)
_ERRORS = select(errors).where(among(errors.c.job_id)).order_by(errors.c.id)


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def job(tx: Transaction, job_id: int) -> JobRecord:
    for record in records(tx, [job_id]):
        return record
    raise JobNotFound(job_id)


def ending(tx: Transaction, job_id: int) -> tuple[State, str | None, str | None]:
    """A job's state, result and note: all that waiting for it needs."""
    for state, result, note in tx.rows(_ENDING, ids=[job_id]):
        return State(state), result, note
    raise JobNotFound(job_id)


def payload(tx: Transaction, job_id: int) -> str:
    if (text := tx.value(_PAYLOAD, ids=[job_id])) is None:
        raise JobNotFound(job_id)
    return str(text)


def find(
    tx: Transaction,
    status: JobStatus | None,
    queue: str | None,
    handler: str | None,
    before: int | None,
    limit: int,
) -> list[JobRecord]:
    """The newest jobs that match."""
    query = select(jobs.c.id).where(IS_NOT_HOOK).order_by(jobs.c.id.desc()).limit(limit)
    if status is not None:
        states = [state for state in State if state.status == status]
        query = query.where(jobs.c.state.between(min(states), max(states)))
    if queue is not None:
        query = query.where(jobs.c.queue == queue)
    if handler is not None:
        query = query.where(jobs.c.handler == handler)
    if before is not None:
        query = query.where(jobs.c.id < before)
    return records(tx, tx.column(query))[::-1]


def records(tx: Transaction, job_ids: Collection[int]) -> list[JobRecord]:
    rows = [dict(zip(jobs.c.keys(), row, strict=True)) for row in tx.rows(_JOBS, ids=job_ids)]
    errors_of = defaultdict(list)
    for _, job_id, attempt, at, kind, hook, message, trace in tx.rows(_ERRORS, ids=job_ids):
        errors_of[job_id].append(
            JobError(
                attempt=attempt,
                type=kind,
                message=message,
                traceback=trace,
                at=moment(at),
                hook=hook,
            )
        )
    reasons = Reasons(tx)
    return [_record(row, errors_of[row["id"]], reasons.waiting_for(row)) for row in rows]


def _record(row: dict[str, Any], failures: list[JobError], waiting_for: str | None) -> JobRecord:
    state = State(row["state"])
    has_started = row["started_at"] is not None and (row["attempts"] > 0 or state.is_finished)
    return JobRecord(
        **{name: row[name] for name in ("id", "handler", "queue", "attempts", "max_attempts")},
        payload=_stored_json(row["payload"]),
        priority=Priority(Priority.URGENT - row["tier"]),
        status=state.status,
        available_at=moment(row["available_at"]),
        created_at=moment(row["created_at"]),
        started_at=moment(row["started_at"]) if has_started else None,
        finished_at=row["finished_at"] and moment(row["finished_at"]),
        result=_stored_json(row["result"]),
        progress=_stored_json(row["progress"]),
        skipped=state is State.SKIPPED,
        waiting_for=waiting_for,
        errors=failures,
        note=row["note"] if state.is_finished else None,
    )


def _stored_json(text: str | None) -> Any:
    """Corrupt text is shown as it is, so that its job can still be inspected."""
    try:
        return None if text is None else decode_json(text)
    except PayloadError:
        return text.decode(errors="replace") if isinstance(text, bytes) else text
