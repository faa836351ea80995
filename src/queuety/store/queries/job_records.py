"""Reading jobs for people."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import func, select

from queuety.errors import JobNotFound, PayloadError
from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.ids import owner_id
from queuety.jobs.options import Priority
from queuety.jobs.policy import decode_policy
from queuety.jobs.records import JobError, JobRecord, JobSummary, Relatives
from queuety.serialization import (
    CORRECTIONS_KEY,
    decode_json,
    decode_payload,
    decode_shown,
    mask_text,
)
from queuety.store.db.sql import LIMIT, among, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.expiry_timers import expiry_of
from queuety.store.jobs.states import State
from queuety.store.queries.wait_reasons import Reasons
from queuety.store.schema.tables import edges, errors, jobs

PREVIEW_LENGTH = 160
IS_NOT_HOOK = func.coalesce(jobs.c.owner, "") != HOOK_OWNER

_JOBS = select_rows(jobs, *jobs.c).where(IS_NOT_HOOK)
_ENDING = select_rows(jobs, jobs.c.state, jobs.c.result, jobs.c.note, jobs.c.handler).where(
    IS_NOT_HOOK
)
_PAYLOAD = select_rows(jobs, jobs.c.payload)
_ERRORS = select(errors).where(among(errors.c.job_id))
_BRIEF = {name: column for name, column in jobs.c.items() if name != "result"} | {
    "payload": func.substr(jobs.c.payload, 1, PREVIEW_LENGTH)
}
_SUMMARIES = select_rows(jobs, *_BRIEF.values()).where(IS_NOT_HOOK)
_PARENTS = select(edges.c.parent_id).where(among(edges.c.child_id)).limit(LIMIT)
_CHILDREN = select(edges.c.child_id).where(among(edges.c.parent_id)).limit(LIMIT)


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def now(tx: Transaction) -> datetime:
    return moment(tx.now)


def job(tx: Transaction, job_id: int) -> JobRecord:
    for record in records(tx, [job_id]):
        return record
    raise JobNotFound(job_id)


def ending(tx: Transaction, job_id: int) -> tuple[State, str | None, str | None, str]:
    """A job's state, result, note and handler: all that waiting for it needs."""
    for state, result, note, handler in tx.rows(_ENDING, ids=[job_id]):
        return State(state), result, note, handler
    raise JobNotFound(job_id)


def payload(tx: Transaction, job_id: int) -> str:
    if (text := tx.value(_PAYLOAD, ids=[job_id])) is None:
        raise JobNotFound(job_id)
    return str(text)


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
            payload=_stored_json(row["payload"], decode_payload),
            result=_stored_json(row["result"], decode_shown),
            errors=errors_of[row["id"]],
            note=row["note"] if State(row["state"]).is_finished else None,
            worker_id=row["worker_id"] if row["state"] == State.PROCESSING else None,
            tags=dict(decode_policy(row["policy"]).tags or ()),
            batch_id=owner_id(row["owner"], "batch"),
            workflow_id=owner_id(row["owner"], "workflow"),
            expires_at=_expiry(row),
            keep_for=decode_policy(row["policy"]).keep_for,
        )
        for row in rows
    ]


def summaries(tx: Transaction, job_ids: Sequence[int]) -> list[JobSummary]:
    """Those that still exist, in the order given."""
    rows = (dict(zip(_BRIEF, row, strict=True)) for row in tx.rows(_SUMMARIES, ids=job_ids))
    reasons = Reasons(tx)
    found = {
        row["id"]: JobSummary(**_shared_fields(row, reasons), preview=_preview(row["payload"]))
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


def _expiry(row: dict[str, Any]) -> datetime | None:
    expiry = expiry_of(row["policy"], row["state"], row["available_at"])
    return None if expiry is None else moment(expiry)


def _stored_json(text: str | None, decode: Callable[[str], Any] = decode_json) -> Any:
    """Corrupt text is shown as it is, so that its job can still be inspected."""
    try:
        return None if text is None else decode(text)
    except PayloadError:
        return text and _text(text)


def _preview(payload: str | bytes) -> str:
    arguments, has_corrections, _ = mask_text(_text(payload)).partition(f'"{CORRECTIONS_KEY}":')
    return arguments.removesuffix(",") + "}" if has_corrections else arguments


def _text(stored: str | bytes) -> str:
    return stored.decode(errors="replace") if isinstance(stored, bytes) else stored
