"""Reading jobs for people."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import func, select

from queuety.errors import JobNotFound, PayloadError
from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.options import Priority
from queuety.jobs.payloads import decode_json
from queuety.jobs.records import JobError, JobRecord, JobStatus, JobSummary, Relatives
from queuety.store.reasons import Reasons
from queuety.store.sql import LIMIT, among, select_rows
from queuety.store.states import State
from queuety.store.tables import edges, errors, jobs
from queuety.store.transaction import Transaction

PREVIEW_LENGTH = 160
IS_NOT_HOOK = func.coalesce(jobs.c.owner, "") != HOOK_OWNER

_JOBS = select_rows(jobs, *jobs.c).where(IS_NOT_HOOK)
_ENDING = select_rows(jobs, jobs.c.state, jobs.c.result, jobs.c.note).where(IS_NOT_HOOK)
_PAYLOAD = select_rows(jobs, jobs.c.payload)
_ERRORS = select(errors).where(among(errors.c.job_id))
_BRIEF = {name: column for name, column in jobs.c.items() if name not in ("policy", "result")} | {
    "payload": func.substr(jobs.c.payload, 1, PREVIEW_LENGTH)
}
_SUMMARIES = select_rows(jobs, *_BRIEF.values()).where(IS_NOT_HOOK)
_PARENTS = select(edges.c.parent_id).where(among(edges.c.child_id)).limit(LIMIT)
_CHILDREN = select(edges.c.child_id).where(among(edges.c.parent_id)).limit(LIMIT)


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
    for _, job_id, attempt, at, kind, hook, message, trace in sorted(tx.rows(_ERRORS, ids=job_ids)):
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
    return [
        JobRecord(
            **_shared_fields(row, reasons),
            payload=_stored_json(row["payload"]),
            result=_stored_json(row["result"]),
            errors=errors_of[row["id"]],
            note=row["note"] if State(row["state"]).is_finished else None,
            worker_id=row["worker_id"] if row["state"] == State.PROCESSING else None,
            batch_id=_owner_id(row["owner"], "batch"),
            workflow_id=_owner_id(row["owner"], "workflow"),
        )
        for row in rows
    ]


def summaries(tx: Transaction, job_ids: Sequence[int]) -> list[JobSummary]:
    """Those that still exist, in the order given."""
    rows = (dict(zip(_BRIEF, row, strict=True)) for row in tx.rows(_SUMMARIES, ids=job_ids))
    reasons = Reasons(tx)
    found = {
        row["id"]: JobSummary(**_shared_fields(row, reasons), preview=_text(row["payload"]))
        for row in rows
    }
    return [found[job_id] for job_id in job_ids if job_id in found]


def relatives(tx: Transaction, job_id: int, limit: int) -> Relatives:
    ending(tx, job_id)  # raises if there is no such job
    ids = (tx.column(query, ids=[job_id], limit=limit) for query in (_PARENTS, _CHILDREN))
    return Relatives(*(summaries(tx, sorted(each)) for each in ids))


def _shared_fields(row: dict[str, Any], reasons: Reasons) -> dict[str, Any]:
    state = State(row["state"])
    has_started = row["started_at"] is not None and (row["attempts"] > 0 or state.is_finished)
    return {
        **{name: row[name] for name in ("id", "handler", "queue", "attempts", "max_attempts")},
        "priority": Priority(Priority.URGENT - min(max(row["tier"], 0), 3)),  # if edited by hand
        "status": state.status,
        "available_at": moment(row["available_at"]),
        "created_at": moment(row["created_at"]),
        "started_at": moment(row["started_at"]) if has_started else None,
        "finished_at": row["finished_at"] and moment(row["finished_at"]),
        "progress": _stored_json(row["progress"]),
        "skipped": state is State.SKIPPED,
        "waiting_for": reasons.waiting_for(row),
    }


def _owner_id(owner: str | None, wanted: str) -> int | None:
    kind, _, owner_id = (owner or "").partition(":")
    return int(owner_id) if kind == wanted else None


def _stored_json(text: str | None) -> Any:
    """Corrupt text is shown as it is, so that its job can still be inspected."""
    try:
        return None if text is None else decode_json(text)
    except PayloadError:
        return text and _text(text)


def _text(stored: str | bytes) -> str:
    return stored.decode(errors="replace") if isinstance(stored, bytes) else stored
