"""Locking the jobs that are to run next, where fair keys or queues take turns.

A queue with no fair key is read from its head, in one statement with its neighbours. Keys lie
behind the jobs that have none, so the same round trip probes for them: in the first queue, and in
any that filled the claim before.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby, islice, zip_longest
from math import ceil
from operator import itemgetter
from typing import Any, TypeAlias

from sqlalchemy import ColumnElement

from queuety.store.db.sql import lock_rows
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lane_reader import LaneQueries, LaneReader
from queuety.store.fairness.lane_scans import MOST_STEPS, READY_LANES, send_for_ready_keys
from queuety.store.fairness.lanes import has_key
from queuety.store.fairness.round_robin import LaneTurn, RoundRobin, tiers_of
from queuety.store.fairness.worker_turns import Taken, WorkerTurns
from queuety.store.jobs import queue_order
from queuety.store.jobs.queue_scans import ReadyScan
from queuety.store.jobs.states import State
from queuety.store.schema.tables import jobs

FEWEST_LANES_SOUGHT = 4

_Probes: TypeAlias = dict[str, Callable[[], bool]]
_QUEUE, _LANE = -2, -1  # where they are in a row
_QUEUE_AND_LANE = itemgetter(_QUEUE, _LANE)


class ReadyQueries:
    """Reads these columns of ready jobs. The id comes first, and the queue and sort key last."""

    def __init__(self, *columns: ColumnElement[Any]) -> None:
        self.from_head = ReadyScan(*columns)
        self.by_lane = LaneQueries(
            READY_LANES,
            queue_order.first_jobs(State.READY, *columns).with_for_update(skip_locked=True),
            # Given the state itself, the planner might prefer the index on it to the primary key.
            lock_rows(jobs, *columns, skip_locked=True).where(jobs.c.state + 0 == State.READY),
        )


class Choice:
    """The jobs for one claim. It moves no cursor, since its transaction may yet be undone."""

    def __init__(self, tx: Transaction, queries: ReadyQueries, turns: WorkerTurns) -> None:
        self._tx = tx
        self._queries = queries
        self._turns = turns
        self.taken: dict[int, Taken] = {}  # by job id

    def lock(self, queues: Sequence[str], most: int) -> list[Any]:
        if self._turns.among_queues and len(queues) > 1:
            return self._from_each(self._turns.in_order(queues), most)
        rows: list[Any] = []
        for is_keyed, neighbours in groupby(queues, self._turns.keyed.__contains__):
            for group in [[queue] for queue in neighbours] if is_keyed else [list(neighbours)]:
                if len(rows) < most:
                    rows += self._from(group, most - len(rows))
        return rows

    def _from_each(self, queues: list[str], most: int) -> list[Any]:
        """One job of each queue in turn. Those that run out leave their share to the rest."""
        found: dict[str, list[Any]] = {queue: [] for queue in queues}
        while queues and (missing := most - sum(map(len, found.values()))) > 0:
            least = min(len(found[queue]) for queue in queues)
            behind = [queue for queue in queues if len(found[queue]) == least]
            asked = behind[:missing]
            share = least + (ceil(missing / len(asked)) if behind == queues else 1)
            found.update(self._from_all(asked, share))
            queues = [queue for queue in queues if queue not in asked or len(found[queue]) == share]
        rows = list(islice(filter(None, chain(*zip_longest(*found.values()))), most))
        for row in rows:
            self.taken.setdefault(row[0], Taken(row[0], row[_QUEUE], None, None))
        return rows

    def _from_all(self, queues: list[str], most: int) -> dict[str, list[Any]]:
        plain = [queue for queue in queues if queue not in self._turns.keyed]
        probes = self._send_probes(plain)
        sent = {queue: self._queries.from_head.send(self._tx, [queue], most) for queue in plain}
        for queue, result in sent.items():
            self._note_keys([queue], result.rows, probes, most)
        return {
            queue: self._by_lane(queue, most) if queue in self._turns.keyed else sent[queue].rows
            for queue in queues
        }

    def _from(self, queues: list[str], most: int) -> list[Any]:
        if queues[0] in self._turns.keyed:
            return self._by_lane(queues[0], most)
        probes = self._send_probes(queues)
        rows = self._queries.from_head.send(self._tx, queues, most).rows
        if self._note_keys(queues, rows, probes, most):
            return self.lock(queues, most)
        return rows

    def _send_probes(self, queues: list[str]) -> _Probes:
        chosen = self._turns.to_probe.intersection(queues).union(queues[:1])
        return {queue: send_for_ready_keys(self._tx, queue) for queue in chosen}

    def _note_keys(self, queues: list[str], rows: list[Any], probes: _Probes, most: int) -> bool:
        """Whether these rows, from the heads of queues, must be chosen again by lane."""
        turns = self._turns
        is_full = len(rows) == most
        keyed = {queue for queue, lane in set(map(_QUEUE_AND_LANE, rows)) if has_key(lane)}
        if is_full or len(rows) > 1:  # a job that is alone needs no turn
            keyed.update(queue for queue, probe in probes.items() if probe())
            turns.keyed.update(dict.fromkeys(keyed, 0))
        turns.to_probe = (turns.to_probe - {*queues}) | ({rows[-1][_QUEUE]} if is_full else set())
        return any(queue in turns.keyed for queue in queues)

    def _by_lane(self, queue: str, most: int) -> list[Any]:
        rows: list[Any] = []
        for job, lane, cursor in islice(self._turns_in(queue, rows, most), most):
            rows.append(job)
            self.taken[job[0]] = Taken(job[0], queue, lane, cursor)
        return rows

    def _turns_in(self, queue: str, rows: list[Any], most: int) -> Iterator[LaneTurn]:
        turns, reader = self._turns, LaneReader(self._tx, self._queries.by_lane, on_queue=queue)
        count = min(max(turns.keyed.get(queue, 0) + 2, FEWEST_LANES_SOUGHT), MOST_STEPS)
        read_cursors = turns.send_for_cursors(self._tx, queue)
        first = reader.send_for_lanes(count)()
        if first.is_last and not any(has_key(lane.sort_key) for lane in first.lanes):
            turns.keyed.pop(queue, None)
            turns.to_probe = turns.to_probe | {queue}
        else:
            turns.keyed[queue] = len(first.lanes) * (1 if first.is_last else 2)
        cursors = read_cursors()
        for tier, page in tiers_of(reader, first, count):
            robin = RoundRobin(reader, tier, page, lambda: most - len(rows))
            yield from robin.turns(cursors.get(tier), turns.owed(queue, tier))
