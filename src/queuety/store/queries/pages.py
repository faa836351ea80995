"""Paging through the jobs that match a filter.

A page is a slice of a search, or is merged from runs of rows that are in order already: the jobs of
each state and queue. Only the front of each is looked at, so a page costs the same in a table of
any size, and a filter that few jobs match gives a short page and a cursor.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import isfinite
from typing import Any, TypeAlias

from sqlalchemy import Select

from queuety.jobs.records import JobPage, JobStatus
from queuety.jobs.selection import Selection
from queuety.store.db.database import Database
from queuety.store.db.sql import FOREVER, param, seconds
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import queue_order
from queuety.store.jobs.equal_sort_key import sort_key_is
from queuety.store.jobs.states import State
from queuety.store.queries import job_records
from queuety.store.queries.job_search import HIGHEST_ID, Search
from queuety.store.schema.tables import jobs
from queuety.support import checks

Place: TypeAlias = tuple[float, int]  # sort key and id
Found: TypeAlias = tuple[list[int], Place | None]  # the ids, and where the next page starts

ROWS_SEARCHED = 4000
_KEY, _ID = seconds("from_key"), param("from_id", jobs.c.id)

_FORWARDS = queue_order.first_jobs(None, jobs.c.sort_key, jobs.c.id)
_BACKWARDS = _FORWARDS.order_by(None).order_by(jobs.c.sort_key.desc(), jobs.c.id.desc())
# The rows after a cursor are two ranges: no one condition is an index range on every database.
_AFTER = [
    _FORWARDS.where(sort_key_is("from_key"), jobs.c.id > _ID),
    _FORWARDS.where(jobs.c.sort_key > _KEY),
]
_BEFORE = [
    _BACKWARDS.where(sort_key_is("from_key"), jobs.c.id < _ID),
    _BACKWARDS.where(jobs.c.sort_key < _KEY),
]


def page(tx: Transaction, selection: Selection, cursor: str | None, limit: int) -> JobPage:
    start = None if cursor is None else _place_of(cursor)
    if selection.status and not selection.has_own_index:
        job_ids, end = _in_queue_order(tx, selection, start, limit)
    else:
        job_ids, end = _newest_first(tx, selection, start, limit)
    found = job_records.summaries(tx, job_ids)
    return JobPage(
        [job for job in found if job.status in (selection.status or JobStatus)],  # it may move on
        end and f"{end[0]!r}_{end[1]}",
    )


def latest_first(store: Database, state: State) -> Iterator[list[int]]:
    """The ids of all jobs in a finished state, in slices. The other jobs cost it nothing."""
    for queue in store.read(queue_order.queues_in, [state]):
        place: Place = (FOREVER, HIGHEST_ID)
        while places := store.read(_places_before, state, queue, place):
            yield [job_id for _, job_id in places]
            place = places[-1]


def _places_before(tx: Transaction, state: State, queue: str, place: Place) -> list[Place]:
    where = {"in_state": int(state), "on_queue": queue, "from_key": place[0], "from_id": place[1]}
    ranges = [tx.send_query(each, limit=ROWS_SEARCHED, **where) for each in _BEFORE]
    return [row for each in ranges for row in each.rows][:ROWS_SEARCHED]


def _newest_first(tx: Transaction, selection: Selection, start: Place | None, limit: int) -> Found:
    search, size = Search(tx, selection), limit + 1
    found, end = search.slice(tx, start[1] if start else HIGHEST_ID, size)
    if end and len(found) <= limit and size < ROWS_SEARCHED:
        more, end = search.slice(tx, end, ROWS_SEARCHED - size)
        found += more
    end = found[limit - 1] if len(found) > limit else end
    return found[:limit], None if end is None else (end, end)


def _in_queue_order(
    tx: Transaction, selection: Selection, start: Place | None, limit: int
) -> Found:
    [status] = selection.status or frozenset()
    descending = status not in (JobStatus.PENDING, JobStatus.PROCESSING)
    key, job_id = start or ((FOREVER, HIGHEST_ID) if descending else (-FOREVER, 0))
    runs = list(_runs(tx, status, selection.queue, descending))
    is_sifting = selection != Selection(status=selection.status, queue=selection.queue)
    depth = max(limit + 1, ROWS_SEARCHED * 2 // max(len(runs), 2) if is_sifting else 0)
    fronts = [
        tx.send_query(run, from_key=key, from_id=job_id, limit=depth, **source)
        for run, source in runs
    ]
    # Past the first run to be cut off, there may be matches that were not seen.
    ends = [front.rows[-1] for front in fronts if len(front.rows) == depth]
    end: Place | None = (max if descending else min)(ends, default=None)
    places = sorted({place for front in fronts for place in front.rows}, reverse=descending)
    certain = places if end is None else places[: places.index(end) + 1]
    matching = Search(tx, selection).sift(tx, [job_id for _, job_id in certain])
    matches = [place for place in certain if place[1] in matching]
    end = matches[limit - 1] if len(matches) > limit else end
    return list(dict.fromkeys(job_id for _, job_id in matches[:limit])), end


def _runs(
    tx: Transaction, status: JobStatus, only_queue: str | None, descending: bool
) -> Iterator[tuple[Select[Any], dict[str, Any]]]:
    for state in (state for state in State if state.status == status):
        for queue in queue_order.queues_in(tx, [state]):
            if only_queue in (None, queue):
                for run in _BEFORE if descending else _AFTER:
                    yield run, {"in_state": int(state), "on_queue": queue}


def _place_of(cursor: str) -> Place:
    try:
        key, _, job_id = cursor.partition("_")
        if isfinite(float(key)) and 0 <= int(job_id) <= HIGHEST_ID:
            return float(key), int(job_id)
    except (AttributeError, ValueError):
        pass
    raise checks.refusal("cursor", "the cursor of an earlier page", cursor)
