"""Appending to streams, in a transaction that locks the emitting jobs and then their streams."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import select

from queuety.jobs.attempts import Assignment
from queuety.jobs.streams import stream_of_job
from queuety.store.db.sql import Upsert, lock_rows, param, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import LOCK_JOBS, JobRow
from queuety.store.schema.tables.streams import pages, streams

StepNamer: TypeAlias = Callable[[Transaction, Sequence[JobRow]], Mapping[int, str]]

_OPEN = Upsert(streams)
_LOCK = lock_rows(streams, streams.c.stream, streams.c.last_id)
_ADVANCE = update_rows(streams).values(last_id=streams.c.last_id + param("by", streams.c.last_id))
_ADD = pages.insert().inline()
_LAST_PAGE = (
    select(pages.c.claim, pages.c.attempt, pages.c.upto)
    .where(pages.c.job_id == param("job", pages.c.job_id))
    .order_by(pages.c.last_id.desc())
    .limit(1)
)


class Label(NamedTuple):
    """What all the items of one attempt have in common."""

    attempt: int
    step: str | None


class Page(NamedTuple):
    job: Assignment
    upto: int  # how many items the attempt has emitted, with these
    items: list[str]
    label: Label | None  # None for an attempt's first page, and for one that is sent again

    @property
    def stream(self) -> int:
        return stream_of_job(self.job.id, self.job.owner)


def append(tx: Transaction, new: Sequence[Page], name_steps: StepNamer) -> list[Label | None]:
    """Write the pages whose claims still stand. Gives each one's label, or None if it is fenced."""
    locked = tx.send_query(LOCK_JOBS, ids={page.job.id for page in new})
    unlabelled = [page for page in new if not page.label]
    asked = {page.job.id for page in unlabelled}
    last_pages = {job_id: tx.send_query(_LAST_PAGE, job=job_id) for job_id in asked}
    _open(tx, new, unlabelled)
    last_ids = dict(tx.rows(_LOCK, ids={page.stream for page in new}))
    jobs = {job.id: job for job in (JobRow(*row) for row in locked.rows)}
    steps = name_steps(tx, [job for job in jobs.values() if job.id in asked])

    labels: list[Label | None] = []
    rows: list[dict[str, Any]] = []
    added: dict[int, int] = defaultdict(int)
    for page in new:
        job, label, written = page.job, page.label, 0
        is_purged = page.stream not in last_ids  # a step that is stopping may outlive its run
        if is_purged or job.id not in jobs or jobs[job.id].claim != job.claim:
            labels.append(None)
            continue
        if not label:
            attempt, written = _place_after(job, last_pages[job.id].rows)
            label = Label(attempt, steps.get(job.id))
        labels.append(label)
        if page.upto > written:
            added[stream := page.stream] += len(page.items)
            rows.append(_row(page, label, last_ids[stream] + added[stream]))
    tx.store.dialect.insert_rows(tx, _ADD, rows)
    _advance(tx, added)
    return labels


def _open(tx: Transaction, new: Sequence[Page], unlabelled: Sequence[Page]) -> None:
    """Runs' streams are shared between workers, so if one is locked here all are, in order."""
    keys = {page.stream for page in unlabelled}
    if any(key < 0 for key in keys):
        keys |= {page.stream for page in new if page.stream < 0}
    tx.run_each(_OPEN, ({"stream": key, "last_id": 0} for key in sorted(keys)))


def _place_after(job: Assignment, last_page: Sequence[Any]) -> tuple[int, int]:
    """The attempt that readers see, and how many of its items a commit in doubt has written.

    A job that is interrupted or deferred gets its attempt back, but it begins again all the same.
    """
    for claim, attempt, upto in last_page:
        return (attempt, upto) if claim == job.claim else (max(job.attempt, attempt + 1), 0)
    return job.attempt, 0


def _row(page: Page, label: Label, last_id: int) -> dict[str, Any]:
    return {
        "stream": page.stream,
        "last_id": last_id,
        "job_id": page.job.id,
        "claim": page.job.claim,
        "attempt": label.attempt,
        "upto": page.upto,
        "step": label.step,
        "entries": "\n".join(page.items),
    }


def _advance(tx: Transaction, added: Mapping[int, int]) -> None:
    alike = defaultdict(list)
    for stream, count in added.items():
        alike[count].append(stream)
    for count, keys in alike.items():
        tx.send(_ADVANCE, ids=keys, by=count)
