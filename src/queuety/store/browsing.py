"""Paging through jobs with no index but the one that claims use.

A page is merged from runs of rows that are in order already: the table itself, or the lines of a
status. Only the front of each run is looked at, so a page costs the same in a table of any size,
and a filter that few jobs match gives a short page and a cursor.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import isfinite
from typing import Any, TypeAlias

from sqlalchemy import ColumnElement, Select, func, or_, select

from queuety import checks
from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.records import JobPage, JobStatus
from queuety.store import lines, reports
from queuety.store.sql import FOREVER, LIMIT, param, seconds
from queuety.store.states import State
from queuety.store.tables import jobs
from queuety.store.ties import tied_at
from queuety.store.transaction import Transaction

Place: TypeAlias = tuple[float, int]  # sort key and id

ROWS_SEARCHED = 4000
_HIGHEST_ID = 2**63 - 1
_KEY, _ID = seconds("from_key"), param("from_id", jobs.c.id)


@dataclass(frozen=True)
class _Run:
    matches: Select[Any]  # the first `most` that match, among its first `limit` rows
    last_searched: Select[Any]  # nothing, if the run ends within `limit` rows

    @classmethod
    def of(cls, rows: Select[Any], *, descending: bool) -> _Run:
        front = rows.add_columns(jobs.c.handler, jobs.c.queue, jobs.c.owner).subquery()
        key, job_id, handler, queue, owner = front.c
        return cls(
            select(key, job_id)
            .where(func.coalesce(owner, "") != HOOK_OWNER)
            .where(_is_or_any(handler, "of_handler"), _is_or_any(queue, "of_queue"))
            .order_by(*(column.desc() if descending else column for column in (key, job_id)))
            .limit(param("most", jobs.c.attempts)),
            rows.limit(1).offset(param("skipped", jobs.c.attempts)),
        )


def _is_or_any(column: ColumnElement[str], name: str) -> ColumnElement[bool]:
    return or_(column == param(name, column), param(name, column) == "")


_FORWARDS = lines.line(None, jobs.c.sort_key, jobs.c.id)
_BACKWARDS = _FORWARDS.order_by(None).order_by(jobs.c.sort_key.desc(), jobs.c.id.desc())
# What follows a place is two runs, since no one condition is an index range on every database.
_AFTER = [
    _Run.of(_FORWARDS.where(tied_at("from_key"), jobs.c.id > _ID), descending=False),
    _Run.of(_FORWARDS.where(jobs.c.sort_key > _KEY), descending=False),
]
_BEFORE = [
    _Run.of(_BACKWARDS.where(tied_at("from_key"), jobs.c.id < _ID), descending=True),
    _Run.of(_BACKWARDS.where(jobs.c.sort_key < _KEY), descending=True),
]
_TABLE = _Run.of(
    select(jobs.c.id.label("place"), jobs.c.id)
    .where(jobs.c.id < _ID)
    .order_by(jobs.c.id.desc())
    .limit(LIMIT),
    descending=True,
)


def page(
    tx: Transaction,
    status: JobStatus | None,
    queue: str | None,
    handler: str | None,
    cursor: str | None,
    limit: int,
) -> JobPage:
    descending = status not in (JobStatus.PENDING, JobStatus.PROCESSING)
    start = (FOREVER, _HIGHEST_ID) if descending else (-FOREVER, 0)
    key, job_id = start if cursor is None else _place_of(cursor)
    runs = list(_runs(tx, status, queue, descending))
    is_sifting = handler or (queue and not status)
    depth = max(limit + 1, ROWS_SEARCHED * 2 // max(len(runs), 2) if is_sifting else 0)
    matches: list[Place] = []
    ends: list[Place] = []
    for run, line in runs:
        where = {"from_key": key, "from_id": job_id, **line}
        wanted = {"of_handler": handler or "", "of_queue": queue or ""}
        matches += tx.rows(run.matches, limit=depth, most=limit + 1, **wanted, **where)
        ends += tx.rows(run.last_searched, skipped=depth - 1, **where)
    # Past the first run to be cut off, there may be matches that were not seen.
    end = (max if descending else min)(ends, default=None)
    certain = [m for m in set(matches) if end is None or (m >= end if descending else m <= end)]
    certain.sort(reverse=descending)
    if len(certain) > limit:
        end = certain[limit - 1]
    found = reports.summaries(tx, list(dict.fromkeys(job_id for _, job_id in certain[:limit])))
    return JobPage(
        [job for job in found if status in (None, job.status)],  # it may have moved on since
        end and f"{end[0]!r}_{end[1]}",
    )


def _runs(
    tx: Transaction, status: JobStatus | None, only_queue: str | None, descending: bool
) -> Iterator[tuple[_Run, dict[str, Any]]]:
    if status is None:
        yield _TABLE, {}
    for state in (state for state in State if state.status == status):
        for queue in lines.queues_in(tx, [state]):
            if only_queue in (None, queue):
                for run in _BEFORE if descending else _AFTER:
                    yield run, {"in_state": int(state), "on_queue": queue}


def _place_of(cursor: str) -> Place:
    try:
        key, _, job_id = cursor.partition("_")
        if isfinite(float(key)) and 0 <= int(job_id) <= _HIGHEST_ID:
            return float(key), int(job_id)
    except (AttributeError, ValueError):
        pass
    raise checks.refusal("cursor", "the cursor of an earlier page", cursor)
