"""Where scans for ready jobs start on PostgreSQL, when dead rows lie at the head of a queue.

Each claim leaves a dead index entry, which later scans step over until a vacuum, and an open
snapshot puts that off for as long as it lasts. So the server times each scan from the head. While
they are slow, the scans between them start at the first job last seen in each queue and tier.

A job that becomes ready behind that position is found by the next scan from the head, which is
never more than half of `worker_sleep` away. If this process made it ready, it is found at once.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeAlias

import msgspec
from sqlalchemy import Text, bindparam

from queuety.jobs.options import Priority
from queuety.store.db.scan_syntax import JOBS, PostgreSQLScans, Render, Scan
from queuety.store.fairness.lanes import has_key
from queuety.store.jobs import queue_heads
from queuety.store.jobs.states import HOOK_TIER, State, tier_of

if TYPE_CHECKING:
    from queuety.store.db.transaction import Transaction

Heads: TypeAlias = dict[str, tuple[float, int]]  # by queue, the first job's sort key and id

TIERS = range(HOOK_TIER, tier_of(Priority.LOW) + 1)
SLOW_SCAN = 0.001  # seconds, and a tenth as much again for each queue
PAUSE_FACTOR = 50  # Scans from the head get a fiftieth of the time.
OVERLAP = 100  # ids to go back by, since concurrent dispatches commit out of order

# A position is among a tier's jobs that have no fair key. Those that have one follow them all.
FROM_POSITION = "(sort_key, id) >= (wanted.place, wanted.least_id) AND sort_key < wanted.place + 1"
_POSITIONS = bindparam("positions", type_=Text)
_TIMING = (
    "SELECT NULL, date_part('epoch', clock_timestamp() - statement_timestamp()), "
    f"(SELECT coalesce(max(id), 0) FROM {JOBS})"
)


def positions_table(render: Render) -> str:
    """A table `wanted`, from the parameter that `ScanPositions.of` gives."""
    columns = "value text, place float8, least_id bigint"
    return f"json_to_recordset(CAST({render(_POSITIONS)} AS json)) AS wanted({columns})"


def _spell_tier_heads(syntax: PostgreSQLScans, render: Render) -> str:
    return (
        f"SELECT head.* FROM {positions_table(render)}, LATERAL (SELECT queue, sort_key, id "
        f"FROM {JOBS} WHERE state = {State.READY} AND queue = wanted.value AND {FROM_POSITION} "
        f"ORDER BY sort_key, id LIMIT 1) AS head UNION ALL {_TIMING}"
    )


_TIER_HEADS = Scan(_spell_tier_heads)
_ALL_HEADS = Scan(lambda *given: f"{queue_heads.spell_all_ready(*given)} UNION ALL {_TIMING}")


class Positions:
    """One worker's positions. A new worker has none, so it starts from the head."""

    def __init__(self) -> None:
        self.least_ids: dict[str, dict[int, int]] = {}  # by queue, and then by tier
        self.is_slow = False  # as the last scan from the head was
        self.last_scan_seconds = 0.0
        self.expires_at = 0.0


class _Scanner(threading.local):
    def __init__(self) -> None:
        self.positions = Positions()
        self.leads = True


class ScanPositions:
    def __init__(self, worker_sleep: float) -> None:
        self._longest_pause = worker_sleep / 2
        self._scanner = _Scanner()

    def share(self, positions: Positions, *, leads: bool) -> None:
        """Have this thread use positions that another of the same worker uses too.

        Only the one that leads moves them on, or goes back to the head while that is slow.
        """
        self._scanner.positions, self._scanner.leads = positions, leads

    @property
    def _ours(self) -> Positions:
        return self._scanner.positions

    @property
    def head_scan_in(self) -> float:
        """The seconds until scans start at the head again, or infinity if they do now."""
        left = self._ours.expires_at - monotonic()
        return left if left > 0 else inf

    def expire(self) -> None:
        """Have the next scan start at the head."""
        self._ours.expires_at = 0

    def rewind(self, tx: Transaction) -> None:
        """Go back to the earliest job that this transaction has made ready."""
        if self._ours.is_slow:
            known, earliest = self._ours.least_ids, min(tx.made_ready, default=None)
            for queue in tx.woken:
                by_tier = known.setdefault(queue, {})
                if earliest is not None:
                    known[queue] = {tier: min(each, earliest) for tier, each in by_tier.items()}

    def of(self, queues: Sequence[str]) -> str | None:
        """The parameter `positions` for a claim that follows a look, unless scans are quick."""
        return self._encode(queues, self._ours.least_ids) if self._ours.is_slow else None

    def look(self, tx: Transaction, named: Sequence[str], *, at_all: bool) -> Callable[[], Heads]:
        """Ask for the first ready job of the named queues, or of all. The result waits for them."""
        leads = self._scanner.leads
        is_resumed = self.head_scan_in < inf if leads else self._ours.is_slow
        known = self._ours.least_ids
        queues = list({*named, *known}) if at_all else named
        is_by_tier = is_resumed or not at_all
        if is_by_tier:
            positions = self._encode(queues, known if is_resumed else {})
            result = tx.send_query(_TIER_HEADS, positions=positions)
        else:
            result = tx.send_query(_ALL_HEADS)

        def read() -> Heads:
            *rows, (_, seconds, last_id) = result.rows
            if leads:
                self._advance(queues, rows, last_id, is_by_tier=is_by_tier)
                if not is_resumed:
                    self._plan_next_head_scan(seconds)
            return {queue: (key, job_id) for queue, key, job_id in reversed(rows)}

        return read

    def _advance(
        self, queues: Iterable[str], rows: list[Any], last_id: int, *, is_by_tier: bool
    ) -> None:
        least_ids = {queue: dict.fromkeys(TIERS, last_id) for queue in queues}
        for queue, sort_key, job_id in rows:
            if not is_by_tier:  # The scan stopped here, and saw nothing of the later tiers.
                least_ids[queue] = {tier: last_id for tier in TIERS if tier < sort_key}
            if not has_key(sort_key):
                least_ids[queue][int(sort_key)] = job_id
        self._ours.least_ids = least_ids

    def _plan_next_head_scan(self, seconds: float) -> None:
        ours = self._ours
        slow = SLOW_SCAN * (1 + len(ours.least_ids) / 10)
        # One slow scan may only mean that the server was busy.
        cost, ours.last_scan_seconds = min(seconds, ours.last_scan_seconds), seconds
        pause = min(cost * PAUSE_FACTOR, self._longest_pause) if cost > slow else 0
        ours.expires_at = monotonic() + pause
        ours.is_slow = seconds > slow
        if not ours.is_slow:
            ours.least_ids = {}

    @staticmethod
    def _encode(queues: Iterable[str], least_ids: dict[str, dict[int, int]]) -> str:
        positions = [
            {"value": queue, "place": tier, "least_id": by_tier.get(tier, 0) - OVERLAP}
            for queue in queues
            for by_tier in [least_ids.get(queue, {})]
            for tier in TIERS
        ]
        return msgspec.json.encode(positions).decode()
