"""Finding the jobs that match a filter, newest first.

An index gives candidates, or else the table does, and the whole filter is tried on those. Each
statement looks at one slice of them, so none is long however large the table is.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Select, func, select

from queuety.jobs.records import JobRecord
from queuety.jobs.selection import Selection
from queuety.store.db.database import Database
from queuety.store.db.sql import LIMIT, among, param
from queuety.store.db.syntax import BY_PRIMARY_KEY
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.queries import job_records
from queuety.store.queries.job_filter import HOLDS_LIMIT, WAITS_FOR_LIMIT, Filter
from queuety.store.schema.tables import job_tags, jobs, permits

FIRST_SLICE = 200
LARGEST_SLICE = 10_000
HIGHEST_ID = 2**63 - 1

_BEFORE = param("before", jobs.c.id)
_TABLE_SLICE_END = (
    select(jobs.c.id)
    .where(jobs.c.id < _BEFORE)
    .order_by(jobs.c.id.desc())
    .limit(1)
    .offset(param("skipped", jobs.c.attempts))
    .with_hint(jobs, BY_PRIMARY_KEY, "mysql")
)


class _Index:
    """A query that reads ids from an index. An ordered one gives those below `before`."""

    def __init__(self, ids: Select[Any], *, is_ordered: bool) -> None:
        self.ids = ids.limit(LIMIT)
        self.size = select(func.count()).select_from(self.ids.subquery())
        self.is_ordered = is_ordered


_OWNER = param("of_owner", jobs.c.owner)
_OWNED = _Index(
    select(jobs.c.id)
    .where(jobs.c.owner == _OWNER, jobs.c.id < _BEFORE)
    .order_by(jobs.c.id.desc())
    .with_hint(jobs, "FORCE INDEX (queuety_jobs_owned)", "mysql"),
    is_ordered=True,
)
_TAGGED = _Index(
    select(job_tags.c.job_id)
    .where(job_tags.c.tag == param("entry", job_tags.c.tag), job_tags.c.job_id < _BEFORE)
    .order_by(job_tags.c.job_id.desc()),
    is_ordered=True,
)
_IDS_BY_STATE = (
    select(jobs.c.id)
    .where(among(jobs.c.state, "states"))
    .order_by(jobs.c.state, jobs.c.queue, jobs.c.sort_key, jobs.c.id)  # which picks the index
    .with_hint(jobs, "FORCE INDEX (queuety_jobs_line)", "mysql")
)
_IN_STATES = _Index(_IDS_BY_STATE, is_ordered=False)
_ON_QUEUE = _Index(
    _IDS_BY_STATE.where(jobs.c.queue == param("on_queue", jobs.c.queue)), is_ordered=False
)
_AT_LIMIT = _Index(
    select(
        select(jobs.c.id)
        .where(WAITS_FOR_LIMIT)
        .union_all(select(permits.c.job_id).where(HOLDS_LIMIT, permits.c.job_id.is_not(None)))
        .subquery()
    ),
    is_ordered=False,
)


class Slice(NamedTuple):
    ids: list[int]  # those that match, newest first
    end: int | None  # the id below which to go on, unless there is nothing more


class Search:
    def __init__(self, tx: Transaction, selection: Selection) -> None:
        self._filter = Filter(tx, selection)
        self._matching = (
            select(jobs.c.id).where(self._filter.condition).with_hint(jobs, BY_PRIMARY_KEY, "mysql")
        )
        self._ordered: tuple[_Index, dict[str, Any]] | None = None
        self._few = None if selection.ids is None else sorted(set(selection.ids), reverse=True)
        self._has_chosen = self._few is not None

    def sift(self, tx: Transaction, job_ids: Collection[int]) -> set[int]:
        """Those of these jobs that match."""
        found = tx.column(self._among, ids=job_ids, **self._filter.values)
        return set(self._filter.refine(tx, found))

    def slice(self, tx: Transaction, before: int, size: int) -> Slice:
        """The matches among the `size` newest candidates below `before`."""
        if not self._has_chosen:
            self._choose_index(tx)
            self._has_chosen = True
        if self._few is not None:
            candidates = [job_id for job_id in self._few if job_id < before][: size + 1]
        elif self._ordered:
            index, values = self._ordered
            candidates = tx.column(index.ids, before=before, limit=size + 1, **values)
        else:
            end = tx.value(_TABLE_SLICE_END, before=before, skipped=size - 1)
            found = tx.column(self._between, before=before, end=end or 0, **self._filter.values)
            return Slice(sorted(self._filter.refine(tx, found), reverse=True), end)
        end = candidates[size - 1] if len(candidates) > size else None
        return Slice(sorted(self.sift(tx, candidates[:size]), reverse=True), end)

    def slices(self, store: Database, before: int = HIGHEST_ID) -> Iterator[list[int]]:
        """Every match. The slices start small, for a caller who wants only the first few."""
        size = min(FIRST_SLICE, LARGEST_SLICE)
        end: int | None = before
        while end is not None:
            found, end = store.read(self.slice, end, size)
            yield found
            size = min(size * 4, LARGEST_SLICE)

    @cached_property
    def _among(self) -> Select[Any]:
        return self._matching.where(among(jobs.c.id))

    @cached_property
    def _between(self) -> Select[Any]:
        return self._matching.where(jobs.c.id < _BEFORE, jobs.c.id >= param("end", jobs.c.id))

    def _choose_index(self, tx: Transaction) -> None:
        """Take the one with the fewest entries. One that is not in order of id must fit a slice."""
        indexes = list(self._indexes())
        if len(indexes) == 1 and indexes[0][0].is_ordered:
            self._ordered = indexes[0]
            return
        bounds = {"before": HIGHEST_ID, "limit": LARGEST_SLICE}
        counts = [tx.send_query(index.size, **bounds, **values) for index, values in indexes]
        sizes = [count.rows[0][0] if count.rows else 0 for count in counts]
        for size, (index, values) in sorted(zip(sizes, indexes, strict=True), key=lambda x: x[0]):
            if index.is_ordered:
                self._ordered = index, values
                return
            # One statement reads them all, so a job that is changing state cannot slip past.
            if size < LARGEST_SLICE:
                found = tx.column(index.ids, **bounds, **values)
                if len(found) < LARGEST_SLICE:
                    self._few = sorted(set(found), reverse=True)
                    return

    def _indexes(self) -> Iterator[tuple[_Index, dict[str, Any]]]:
        chosen, states = self._filter.selection, [int(state) for state in self._filter.states]
        for entry in chosen.tags or ():
            yield _TAGGED, {"entry": entry}
        for owner in self._filter.owners:
            yield _OWNED, {"of_owner": owner}
        if chosen.limit_key is not None:
            yield _AT_LIMIT, self._filter.values
        if chosen.queue is not None:
            yield _ON_QUEUE, {"states": states, "on_queue": chosen.queue}
        elif len(states) < len(State):
            yield _IN_STATES, {"states": states}


def find(store: Database, selection: Selection, before: int | None, limit: int) -> list[JobRecord]:
    found: list[int] = []
    search = store.read(Search, selection)
    for job_ids in search.slices(store, HIGHEST_ID if before is None else before):
        found += job_ids
        if len(found) >= limit:
            break
    return store.read(job_records.records, found[:limit])[::-1]


def count(store: Database, selection: Selection) -> int:
    return sum(map(len, store.read(Search, selection).slices(store)))


def count_briefly(tx: Transaction, selection: Selection) -> tuple[int, bool]:
    """The matches in the newest slice, and whether that was all there is to search."""
    found, end = Search(tx, selection).slice(tx, HIGHEST_ID, LARGEST_SLICE)
    return len(found), end is None
