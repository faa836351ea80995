"""Inserting one row, and learning the id that the database gave it."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Table

from queuety.store.db.transaction import Transaction


class SerialInsert:
    def __init__(self, table: Table) -> None:
        self._plain = table.insert().inline()
        self._returning = self._plain.returning(table.c.id)

    def run(self, tx: Transaction, **values: Any) -> int:
        if tx.store.settings.database_url.kind == "postgresql":
            return int(tx.value(self._returning, **values))
        tx.run(self._plain, **values)
        return int(tx.cursor.lastrowid)
