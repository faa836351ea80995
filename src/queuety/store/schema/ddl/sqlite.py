"""SQLite has one writer, so its write lock guards the schema, and a build pauses other writers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sqlalchemy import Index, text

from queuety.store.schema.ddl.base import Ddl

if TYPE_CHECKING:
    from queuety.store.db.database import Database
    from queuety.store.db.transaction import Transaction


class SQLiteDdl(Ddl):
    table_query = text("SELECT 1 FROM sqlite_master WHERE name = :table COLLATE NOCASE")
    column_query = text("SELECT 1 FROM pragma_table_info(:table) WHERE name = :name")
    index_query = text("SELECT 1 FROM pragma_index_list(:table) WHERE name = :name COLLATE NOCASE")

    def build_index(self, store: Database, index: Index) -> None:
        store.write_unchecked(lambda tx: self._build(tx, index))

    def _build(self, tx: Transaction, index: Index) -> None:
        tx.run_text("PRAGMA temp_store = FILE")  # or the whole table is sorted in memory
        try:
            self.run(tx, self.create_index(index))
        finally:
            tx.run_text("PRAGMA temp_store = MEMORY")
