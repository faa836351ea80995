"""Reading a queue's ready jobs, or those of it that wait at a gate, lane by lane."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from sqlalchemy import Select

from queuety.store.db.sql import LIMIT, param
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lane_scans import LaneScan, Page
from queuety.store.jobs.equal_sort_key import sort_key_is
from queuety.store.schema.tables import jobs

BEFORE_ALL = -2.0  # a sort key below any tier
BY_ID_FROM = 8  # lanes of which only the first job is wanted


class LaneQueries:
    """`every` selects all the jobs, and `by_id` those among `ids`. Id comes first."""

    def __init__(self, scan: LaneScan, every: Select[Any], by_id: Select[Any]) -> None:
        self.scan = scan
        self.by_id = by_id
        self.in_lane = (
            every.where(sort_key_is("lane"), jobs.c.id > param("above", jobs.c.id))
            .order_by(None)
            .order_by(jobs.c.sort_key, jobs.c.id)
            .limit(LIMIT)
        )


class LaneReader:
    def __init__(self, tx: Transaction, queries: LaneQueries, **parameters: str) -> None:
        self._tx = tx
        self._queries = queries
        self._parameters = parameters
        self._first_ids: dict[float, int] = {}
        self._read_up_to: dict[float, int] = {}  # by lane, the last id
        self.left_out: dict[float, set[int]] = defaultdict(set)  # by lane, ids not to give

    def send_for_lanes(self, count: int, after: float = BEFORE_ALL) -> Callable[[], Page]:
        """Ask for about `count` lanes. The result waits for them."""
        read = self._queries.scan.send(self._tx, after, count, **self._parameters)

        def note() -> Page:
            page = read()
            self._first_ids |= {lane.sort_key: lane.first_id for lane in page.lanes}
            return page

        return note

    def lanes(self, after: float, count: int) -> Page:
        return self.send_for_lanes(count, after)()

    def next_jobs(self, wanted: Mapping[float, int]) -> dict[float, list[Any]]:
        """Up to so many more jobs of each lane, oldest first."""
        found = self._first_jobs([lane for lane, count in wanted.items() if count == 1])
        sent = {
            lane: self._tx.send_query(
                self._queries.in_lane,
                lane=float(lane),
                above=self._read_up_to.get(lane, 0),
                limit=count + len(self.left_out.get(lane, ())),
                **self._parameters,
            )
            for lane, count in wanted.items()
            if lane not in found
        }
        for lane, result in sent.items():
            found[lane] = result.rows
            if left_out := self.left_out.get(lane):
                found[lane] = [row for row in result.rows if row[0] not in left_out][: wanted[lane]]
        self._read_up_to.update((lane, rows[-1][0]) for lane, rows in found.items() if rows)
        return found

    def _first_jobs(self, lanes: list[float]) -> dict[float, list[Any]]:
        """One statement for many lanes. A job that has gone, or is locked, is left out."""
        by_id = {
            self._first_ids[lane]: lane
            for lane in lanes
            if lane in self._first_ids and lane not in self._read_up_to
            if lane not in self.left_out
        }
        if len(by_id) < BY_ID_FROM:
            return {}
        rows = self._tx.rows(self._queries.by_id, ids=by_id, **self._parameters)
        return {by_id[row[0]]: [row] for row in rows}
