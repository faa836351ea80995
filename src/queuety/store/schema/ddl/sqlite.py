"""SQLite has one writer, so its write lock guards the schema, and a build pauses other writers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sqlalchemy import Index, text

from queuety.store.schema.ddl.base import Ddl

if TYPE_CHECKING:
    from queuety.store.db.database import Database


class SQLiteDdl(Ddl):
    table_query = text("SELECT 1 FROM sqlite_master WHERE name = :table COLLATE NOCASE")
    column_query = text("SELECT 1 FROM pragma_table_info(:table) WHERE name = :name")
    index_query = text("SELECT 1 FROM pragma_index_list(:table) WHERE name = :name COLLATE NOCASE")

    def build_index(self, store: Database, index: Index) -> None:
        store.write_unchecked(lambda tx: self.run(tx, self.create_index(index)))
