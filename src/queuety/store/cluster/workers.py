"""The workers that are running. Each renews its own row, or else is taken for dead."""

from __future__ import annotations

import os
import socket
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import msgspec
from sqlalchemy import select

from queuety.store.cluster import lost_workers
from queuety.store.db.sql import NOW, Upsert, delete_rows, seconds, select_rows, update_rows
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables import workers
from queuety.support.release import RELEASE

_REGISTER = Upsert(workers, "seen_at", "expires_at")
_RENEW = update_rows(workers).values(seen_at=NOW, expires_at=NOW + seconds("lease"))
_DELETE = delete_rows(workers)
_QUEUES = select(workers.c.queues).where(workers.c.expires_at > NOW)
_SERVED = _QUEUES.add_columns(workers.c.queue_order)
_ALL_IDS = select(workers.c.id)
_STARTED_AT = select_rows(workers, workers.c.started_at)
_SEEN_SINCE = _ALL_IDS.where(workers.c.seen_at >= seconds("since"), workers.c.expires_at > NOW)
_EXPIRED = select(workers.c.id).where(workers.c.expires_at <= NOW)
_DELETE_EXPIRED = _DELETE.where(workers.c.expires_at <= NOW)
_OVERDUE = _EXPIRED.add_columns(workers.c.seen_at, workers.c.expires_at, workers.c.overdue_at, NOW)
_NOTE_OVERDUE = update_rows(workers).where(workers.c.expires_at <= NOW).values(overdue_at=NOW)


@dataclass(frozen=True)
class Served:
    lists: frozenset[tuple[str, ...]]  # the queues of each worker, in its order

    @cached_property
    def queues(self) -> frozenset[str]:
        return frozenset(queue for queues in self.lists for queue in queues)

    def includes(self, queue: str) -> bool:
        return queue in self.queues or "*" in self.queues

    def ranks(self, queues: Collection[str]) -> dict[str, int]:
        """For each queue, how many of the others come before it.

        One comes before another if a worker lists them so, and no worker the other way round.
        """
        pairs: set[tuple[str, str]] = set()
        for listed in self.lists:
            entries = [
                [name] if name != "*" else [queue for queue in queues if queue not in listed]
                for name in listed
                if name == "*" or name in queues
            ]
            for earlier, later in combinations(entries, 2):
                pairs.update(product(earlier, later))
        return Counter(later for earlier, later in pairs if (later, earlier) not in pairs)


def register(
    tx: Transaction,
    worker_id: int,
    queues: Sequence[str],
    processes: int,
    concurrency: int,
    queue_order: str = "strict",
) -> None:
    tx.run(
        _REGISTER,
        id=worker_id,
        host=socket.gethostname(),
        pid=os.getpid(),
        queues=msgspec.json.encode(queues).decode(),
        processes=processes,
        concurrency=concurrency,
        release=RELEASE,
        queue_order=queue_order,
        started_at=tx.now,
        seen_at=tx.now,
        expires_at=tx.now + tx.store.settings.stale_timeout,
    )


def renew(tx: Transaction, worker_id: int, processes: int) -> bool:
    """False if the worker has been taken for dead."""
    lease = tx.store.settings.stale_timeout
    return bool(tx.run(_RENEW, ids=[worker_id], lease=lease, processes=processes))


def leave(tx: Transaction, worker_id: int) -> None:
    tx.run(_DELETE, ids=[worker_id])


def expired(tx: Transaction) -> list[int]:
    return tx.column(_EXPIRED)


def overdue(tx: Transaction) -> tuple[list[int], list[int]]:
    """The expired workers that nobody has noted, and those noted at least a whole lease ago."""
    unnoted, confirmed = [], []
    for worker_id, seen_at, expires_at, noted_at, now in tx.rows(_OVERDUE):
        if noted_at is None or noted_at < expires_at:
            unnoted.append(worker_id)
        elif now - noted_at >= expires_at - seen_at:
            confirmed.append(worker_id)
    return unnoted, confirmed


def note_overdue(tx: Transaction, worker_ids: Sequence[int]) -> None:
    tx.run(_NOTE_OVERDUE, ids=worker_ids)


def remove_expired(tx: Transaction, worker_ids: Sequence[int]) -> None:
    """One that has renewed meanwhile stays."""
    lost_workers.note(tx, worker_ids)
    tx.run(_DELETE_EXPIRED, ids=worker_ids)


def registered(tx: Transaction) -> set[int]:
    return set(tx.column(_ALL_IDS))


def seen_since_start_of(tx: Transaction, worker_id: int) -> set[int]:
    return set(tx.column(_SEEN_SINCE, since=tx.value(_STARTED_AT, ids=[worker_id]) or 0))


def served_queues(tx: Transaction) -> Served:
    """Not for `ranks`. It reads no column that a migration has added, so it works before that."""
    return Served(frozenset(tuple(msgspec.json.decode(text)) for text in tx.column(_QUEUES)))


def served_in_order(tx: Transaction) -> Served:
    lists = set()
    for text, order in tx.rows(_SERVED):
        queues = tuple(msgspec.json.decode(text))
        lists |= {queues, queues[::-1]} if order == "turns" else {queues}  # then none comes first
    return Served(frozenset(lists))
