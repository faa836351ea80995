"""Weighted round robin over the lanes of a queue's ready jobs, or of those at a gate.

A round visits each lane of a tier in the order of its sort key. The only state is a cursor, so a
lane that was empty has earned nothing, and a lone lane has every turn.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import floor
from statistics import median_high
from typing import Any, TypeAlias

import msgspec

from queuety.store.fairness.lane_reader import LaneReader
from queuety.store.fairness.lane_scans import Lane, Page
from queuety.store.fairness.lanes import JUST_BELOW


class Cursor(msgspec.Struct, array_like=True, frozen=True, gc=False):
    round: int
    lane: float
    used: int  # how many turns the lane has had in this round


# A job's row, its lane, and where things stand once it is taken, or None if the turn was owed.
LaneTurn: TypeAlias = tuple[Any, float, Cursor | None]


def tiers_of(reader: LaneReader, page: Page, count: int) -> Iterator[tuple[int, Page]]:
    """Each tier that has jobs, with its first lanes. `page` is the reader's first."""
    while page.lanes:
        tier = floor(page.lanes[0].sort_key)
        ours = [lane for lane in page.lanes if lane.sort_key < tier + 1]
        later = page.lanes[len(ours) :]
        yield tier, Page(ours, page.is_last or bool(later))
        is_enough = page.is_last or later
        page = (
            Page(later, page.is_last) if is_enough else reader.lanes(tier + 1 - JUST_BELOW, count)
        )


class RoundRobin:
    """One tier, from a cursor on. `wanted` says how many jobs to read at a time."""

    def __init__(
        self, reader: LaneReader, tier: int, first: Page, wanted: Callable[[], int]
    ) -> None:
        self._reader = reader
        self._tier = tier
        self._first = first
        self._wanted = wanted
        self._emptied: set[float] = set()

    def turns(self, cursor: Cursor | None, owed: Sequence[float] = ()) -> Iterator[LaneTurn]:
        plan = self._plan(cursor or Cursor(0, self._tier, 0), owed)
        while planned := list(islice(plan, self._wanted())):
            wanted = Counter(lane for lane, _ in planned)
            found = self._reader.next_jobs(wanted)
            self._emptied.update(lane for lane, count in wanted.items() if len(found[lane]) < count)
            jobs = {lane: iter(rows) for lane, rows in found.items()}
            for lane, after in planned:
                if (job := next(jobs[lane], None)) is not None:
                    yield job, lane, after

    def _plan(self, start: Cursor, owed: Sequence[float]) -> Iterator[tuple[float, Cursor | None]]:
        """Whose turn it is, for as long as any lane may have a job."""
        yield from ((lane, None) for lane in owed)
        unit, number = median_high(lane.weight for lane in self._first.lanes), start.round
        lanes = []
        for lane in self._between(start.lane, self._tier + 1):
            lanes.append(lane)
            yield from self._visit(lane, number, unit, start.used * (lane.sort_key == start.lane))
        number += 1
        earlier = []
        for lane in self._between(self._tier, start.lane):
            earlier.append(lane)
            yield from self._visit(lane, number, unit)
        for lane in lanes:
            yield from self._visit(lane, number, unit)
        lanes = earlier + lanes
        while lanes := [lane for lane in lanes if lane.sort_key not in self._emptied]:
            unit, number = median_high([lane.weight for lane in lanes]), number + 1
            for lane in lanes:
                yield from self._visit(lane, number, unit)

    def _visit(
        self, lane: Lane, number: int, unit: float, used: int = 0
    ) -> Iterator[tuple[float, Cursor]]:
        for turn in range(used, _turns_in_round(lane, number, unit)):
            if lane.sort_key in self._emptied:
                return
            yield lane.sort_key, Cursor(number, lane.sort_key, turn + 1)

    def _between(self, least: float, limit: float) -> Iterator[Lane]:
        page = self._first
        if not page.is_last and least > page.lanes[-1].sort_key:
            page = self._reader.lanes(least - JUST_BELOW, self._wanted() + 2)
        while True:
            yield from (lane for lane in page.lanes if least <= lane.sort_key < limit)
            if page.is_last or page.lanes[-1].sort_key >= limit:
                return
            page = self._reader.lanes(page.lanes[-1].sort_key, self._wanted() + 2)


def _turns_in_round(lane: Lane, number: int, unit: float) -> int:
    """A lane of weight `unit` has one turn a round. Fractions of a turn add up over the rounds."""
    if lane.weight == unit:
        return 1
    share, phase = lane.weight / unit, lane.sort_key % 1
    return floor(share * (number + 1) + phase) - floor(share * number + phase)
