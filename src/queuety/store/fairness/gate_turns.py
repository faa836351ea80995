"""Turns among the fair keys that wait at one gate.

The cursors are kept in the gate's row, and change under its lock. A job whose turn has come is
*chosen*. It stays ahead of the others until it is claimed, or stops waiting there.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from typing import Any

import msgspec
from sqlalchemy import select

from queuety.store.db.sql import param, select_rows, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lane_reader import LaneQueries, LaneReader
from queuety.store.fairness.lane_scans import WAITING_LANES, Page
from queuety.store.fairness.round_robin import Cursor, RoundRobin, tiers_of
from queuety.store.limits.waiters import LARGEST_PAGE, WAITS_HERE, Row
from queuety.store.schema.tables import gates, jobs

LANES_SOUGHT = 12

_COLUMNS = [jobs.c[name] for name in ("id", "tier", "state", "handler", "policy", "sort_key")]
# Given the gate itself, the planner might prefer the index on it to the primary key.
_BY_ID = select_rows(jobs, *_COLUMNS).where(jobs.c.held_by + "" == param("gate", jobs.c.held_by))
_QUERIES = LaneQueries(WAITING_LANES, select(*_COLUMNS).where(WAITS_HERE), _BY_ID)
_LOAD = select_rows(gates, gates.c.turns)
_SAVE = update_rows(gates)


class _State(msgspec.Struct, array_like=True):
    cursors: dict[int, Cursor] = {}  # by tier
    chosen: list[int] = []


_decode = msgspec.json.Decoder(dict[str, _State]).decode


class GateTurns:
    def __init__(self, tx: Transaction, gate: str, queues: list[str]) -> None:
        self._tx = tx
        self._gate = gate
        readers = {queue: LaneReader(tx, _QUERIES, gate=gate, on_queue=queue) for queue in queues}
        firsts = {queue: reader.send_for_lanes(LANES_SOUGHT) for queue, reader in readers.items()}
        stored = _decode(tx.value(_LOAD, ids=[gate]) or "{}")
        self.wait_queues = {
            queue: WaitQueue(tx, gate, reader, firsts[queue](), stored.get(queue) or _State())
            for queue, reader in readers.items()
        }

    def save(self) -> None:
        states = {queue: waiting.state for queue, waiting in self.wait_queues.items()}
        self._tx.send(_SAVE, ids=[self._gate], turns=msgspec.json.encode(states).decode())


class WaitQueue:
    """The jobs of one queue at a gate."""

    def __init__(
        self, tx: Transaction, gate: str, reader: LaneReader, first: Page, state: _State
    ) -> None:
        self._reader = reader
        self._first = first
        self._chosen = sorted(tx.rows(_BY_ID, ids=state.chosen, gate=gate), key=lambda row: row[1])
        self._cursors: dict[int, Cursor | None] = {}  # by job id
        self.state = _State(state.cursors, [row[0] for row in self._chosen])
        self.oldest: dict[int, int] = {}  # by tier, the id of about the longest-waiting job
        for row in self._chosen:  # an older job may have joined its lane since
            reader.left_out[row[-1]].add(row[0])

    def in_turn(self, first_page: int) -> Iterator[Row]:
        """Within each tier, those that are chosen and then the rest."""
        rows = heapq.merge(self._chosen, self._unchosen(first_page), key=lambda row: row[1])
        return (Row(tier, job_id, *rest) for job_id, tier, *rest, _ in rows)

    def choose(self, row: Row) -> None:
        """The job has had its turn."""
        if cursor := self._cursors.pop(row.id, None):
            self.state.cursors[row.tier] = cursor
            self.state.chosen.append(row.id)

    def _unchosen(self, first_page: int) -> Iterator[Any]:
        def page_size() -> int:
            return min(max(first_page, 4 * len(self.state.chosen)), LARGEST_PAGE)

        for tier, page in tiers_of(self._reader, self._first, LANES_SOUGHT):
            self.oldest[tier] = min(lane.first_id for lane in page.lanes)
            robin = RoundRobin(self._reader, tier, page, page_size)
            for job, _, cursor in robin.turns(self.state.cursors.get(tier)):
                self._cursors[job[0]] = cursor
                yield job
