"""Reading streams: any number of readers' next items, in two round trips."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import select

from queuety.errors import JobNotFound
from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.streams import StreamItem, stream_of_job
from queuety.serialization import decode_json
from queuety.store.db.sql import LIMIT, param, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.schema.tables import jobs
from queuety.store.schema.tables.streams import pages, streams

PAGES_AT_ONCE = 200
LATEST_PAGES = 100

# Says of each of these jobs or runs whether it has ended. One that is gone is left out.
Endings: TypeAlias = Callable[[Transaction, Collection[int]], dict[int, bool]]

_OWNER = select_rows(jobs, jobs.c.owner)
_STATES = select_rows(jobs, jobs.c.id, jobs.c.state)
_LAST_IDS = select_rows(streams, streams.c.stream, streams.c.last_id)
_PAGES = (
    select(pages.c.last_id, pages.c.step, pages.c.attempt, pages.c.job_id, pages.c.entries)
    .where(pages.c.last_id > param("after", pages.c.last_id))
    .order_by(pages.c.last_id)
)
_OF_JOB = _PAGES.where(pages.c.job_id == param("key", pages.c.job_id))
_OF_OTHER_CLAIMS = _OF_JOB.where(pages.c.claim != param("fence", pages.c.claim))
_NEXT_OF_JOB = _OF_JOB.limit(LIMIT)
_NEXT_OF_STREAM = _PAGES.where(pages.c.stream == param("key", pages.c.stream)).limit(LIMIT)
_LATEST_OF_JOB = _NEXT_OF_JOB.order_by(None).order_by(pages.c.last_id.desc())
_LATEST_OF_STREAM = _NEXT_OF_STREAM.order_by(None).order_by(pages.c.last_id.desc())


class Source(NamedTuple):
    """What a reader follows: a run's whole stream, or one job's part of its stream."""

    stream: int
    owner_id: int
    endings: Endings
    is_job: bool


class Found(NamedTuple):
    pages: list[Any]
    has_ended: bool  # nothing follows these
    is_gone: bool

    @property
    def has_backlog(self) -> bool:
        return len(self.pages) == PAGES_AT_ONCE


def source_of_job(tx: Transaction, job_id: int) -> Source:
    for (owner,) in tx.rows(_OWNER, ids=[job_id]):
        if owner != HOOK_OWNER:
            return Source(stream_of_job(job_id, owner), job_id, _job_endings, is_job=True)
    raise JobNotFound(job_id)


def look(tx: Transaction, readers: Sequence[tuple[Source, int]]) -> list[Found]:
    """What there is for each source after its id.

    Items commit before their job's outcome, and pages are read after the endings. So a reader that
    is told of the end has missed nothing.
    """
    heads = tx.send_query(_LAST_IDS, ids={source.stream for source, _ in readers})
    owners = defaultdict(set)
    for source, _ in readers:
        owners[source.endings].add(source.owner_id)
    ended = {endings: endings(tx, ids) for endings, ids in owners.items()}
    last_ids = dict(heads.rows)
    asked = {
        (source, after): tx.send_query(
            _NEXT_OF_JOB if source.is_job else _NEXT_OF_STREAM,
            key=source.owner_id if source.is_job else source.stream,
            after=after,
            limit=PAGES_AT_ONCE,
        )
        for source, after in set(readers)
        if last_ids.get(source.stream, 0) > after or ended[source.endings].get(source.owner_id)
    }
    found = []
    for source, after in readers:
        rows = asked[source, after].rows if (source, after) in asked else []
        has_ended = ended[source.endings].get(source.owner_id)
        found.append(Found(rows, bool(has_ended) and len(rows) < PAGES_AT_ONCE, has_ended is None))
    return found


def emitted_before(tx: Transaction, job_id: int, claim: int) -> list[StreamItem]:
    """What a job emitted under its other claims, which can add no more."""
    return list(items_of(tx.rows(_OF_OTHER_CLAIMS, key=job_id, after=0, fence=claim), 0))


def latest_of_job(tx: Transaction, job_id: int) -> list[StreamItem]:
    return list(items_of(tx.rows(_LATEST_OF_JOB, key=job_id, after=0, limit=LATEST_PAGES)[::-1], 0))


def latest_of_stream(tx: Transaction, stream: int) -> list[StreamItem]:
    rows = tx.rows(_LATEST_OF_STREAM, key=stream, after=0, limit=LATEST_PAGES)
    return list(items_of(rows[::-1], 0))


def items_of(rows: Iterable[Any], after: int) -> Iterable[StreamItem]:
    for last_id, step, attempt, job_id, entries in rows:
        lines = entries.split("\n")
        for item_id, line in enumerate(lines, last_id - len(lines) + 1):
            if item_id > after:
                yield StreamItem(item_id, step, attempt, decode_json(line), job_id)


def _job_endings(tx: Transaction, job_ids: Collection[int]) -> dict[int, bool]:
    return {job_id: state > State.PROCESSING for job_id, state in tx.rows(_STATES, ids=job_ids)}
