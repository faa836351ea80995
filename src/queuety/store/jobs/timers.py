"""A table that says when to look at a job next. Whoever writes a row has that job locked."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from sqlalchemy import Table, select

from queuety.store.db.sql import LIMIT, NOW, Upsert, delete_rows
from queuety.store.db.transaction import Transaction


class Timers:
    def __init__(self, table: Table) -> None:
        job_id, due_at = table.c.job_id, table.c.due_at
        self._set = Upsert(table, "due_at")
        self._clear = delete_rows(table)
        self._due = select(job_id).where(due_at <= NOW).order_by(due_at).limit(LIMIT)

    def due(self, tx: Transaction, most: int) -> list[int]:
        return tx.column(self._due, limit=most)

    def reset(self, tx: Transaction, due_at: Mapping[int, float | None]) -> None:
        """Set the timers of these jobs. None clears one."""
        if due_at:
            timed = sorted((job, at) for job, at in due_at.items() if at is not None)
            rows = [{"job_id": job, "due_at": at} for job, at in timed]
            tx.store.dialect.insert_rows(tx, self._set, rows)
            self.clear(tx, [job for job, at in due_at.items() if at is None])

    def clear(self, tx: Transaction, job_ids: Collection[int]) -> None:
        tx.send(self._clear, ids=job_ids)
