"""The roll of workers. Each renews its own row; one that stops doing so is taken for dead."""

from __future__ import annotations

import os
import socket
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
from sqlalchemy import select

from queuety.store.sql import NOW, Upsert, delete_rows, seconds, select_rows, update_rows
from queuety.store.tables import workers
from queuety.store.transaction import Transaction

_ENROL = Upsert(workers, "seen_at", "expires_at")
_RENEW = update_rows(workers).values(seen_at=NOW, expires_at=NOW + seconds("lease"))
_DELETE = delete_rows(workers)
_SERVED = select(workers.c.queues).where(workers.c.expires_at > NOW)
_ALL_IDS = select(workers.c.id)
_STARTED_AT = select_rows(workers, workers.c.started_at)
_SEEN_SINCE = _ALL_IDS.where(workers.c.seen_at >= seconds("since"), workers.c.expires_at > NOW)
_EXPIRED = select(workers.c.id).where(workers.c.expires_at <= NOW)
_DELETE_EXPIRED = _DELETE.where(workers.c.expires_at <= NOW)


@dataclass(frozen=True)
class Served:
    queues: frozenset[str]

    def includes(self, queue: str) -> bool:
        return queue in self.queues or "*" in self.queues


def enrol(
    tx: Transaction, worker_id: int, queues: Sequence[str], processes: int, concurrency: int
) -> None:
    tx.run(
        _ENROL,
        id=worker_id,
        host=socket.gethostname(),
        pid=os.getpid(),
        queues=msgspec.json.encode(queues).decode(),
        processes=processes,
        concurrency=concurrency,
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


def strike_off_expired(tx: Transaction) -> None:
    tx.run(_DELETE_EXPIRED, ids=expired(tx))


def enrolled(tx: Transaction) -> set[int]:
    return set(tx.column(_ALL_IDS))


def seen_since_start_of(tx: Transaction, worker_id: int) -> set[int]:
    return set(tx.column(_SEEN_SINCE, since=tx.value(_STARTED_AT, ids=[worker_id]) or 0))


def served_queues(tx: Transaction) -> Served:
    lists = (msgspec.json.decode(queues) for queues in tx.column(_SERVED))
    return Served(frozenset(queue for queues in lists for queue in queues))
