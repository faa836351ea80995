"""The workers that were taken for dead in the last day."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import select

from queuety.store.db.sql import LIMIT, NOW, Upsert, delete_rows, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables import lost_workers, workers

KEPT_FOR = 86400


class LostWorker(NamedTuple):
    id: int
    host: str
    pid: int
    seen_at: float


_EXPIRED = select_rows(workers, *(workers.c[name] for name in LostWorker._fields)).where(
    workers.c.expires_at <= NOW
)
_ADD = Upsert(lost_workers, "seen_at")
_IS_OLD = lost_workers.c.seen_at < NOW - KEPT_FOR
_OLD = select(lost_workers.c.id).where(_IS_OLD)
_DELETE = delete_rows(lost_workers)
_READ = select_rows(lost_workers, *lost_workers.c)
_LATEST = select(lost_workers).where(~_IS_OLD).order_by(lost_workers.c.seen_at.desc()).limit(LIMIT)


def note(tx: Transaction, worker_ids: Collection[int]) -> None:
    """Keep what is known of those that are still expired, before their rows go."""
    if expired := sorted(tx.rows(_EXPIRED, ids=worker_ids)):
        tx.run_each(_ADD, (LostWorker(*row)._asdict() for row in expired))
        tx.run(_DELETE, ids=tx.column(_OLD))


def read(tx: Transaction, worker_ids: Collection[int]) -> dict[int, LostWorker]:
    return {row[0]: LostWorker(*row) for row in tx.rows(_READ, ids=worker_ids)}


def latest(tx: Transaction, limit: int) -> list[LostWorker]:
    return [LostWorker(*row) for row in tx.rows(_LATEST, limit=limit)]
