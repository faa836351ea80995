"""PostgreSQL. Every lock and setting here ends with its transaction, so PgBouncer passes it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sqlalchemy import Index, text

from queuety.store.db.dialects.base import Contention
from queuety.store.db.transaction import Transaction
from queuety.store.schema.ddl.base import LOCK_TIMEOUT, Ddl, TableBusy

if TYPE_CHECKING:
    from queuety.store.db.database import Database

_SCHEMA_LOCK = text("SELECT pg_advisory_xact_lock(hashtext('queuety_schema'))")
_BUILD_LOCK = text("SELECT pg_try_advisory_xact_lock(hashtext('queuety_index'))")
_IS_BEING_BUILT = text(
    "SELECT 1 FROM pg_stat_progress_create_index "
    "WHERE datname = current_database() AND index_relid = to_regclass(:name)"
)
_SHORT_WAIT = f"lock_timeout = {round(LOCK_TIMEOUT * 1000)}"


class PostgreSQLDdl(Ddl):
    # Not to_regclass(), whose cache may not yet show a table made while we waited for the lock.
    _TABLE = (
        "SELECT oid FROM pg_class WHERE relname = lower(:table) AND relnamespace IN "
        "(SELECT oid FROM pg_namespace WHERE nspname = ANY(current_schemas(false)))"
    )
    table_query = text(_TABLE)
    column_query = text(
        f"SELECT 1 FROM pg_attribute WHERE attrelid IN ({_TABLE}) AND attname = :name"
    )
    index_query = text(
        "SELECT 1 FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid "
        f"WHERE indrelid IN ({_TABLE}) AND relname = lower(:name) AND indisvalid"
    )

    def create_index_online(self, index: Index) -> list[str]:
        # An interrupted build leaves an invalid index, which IF NOT EXISTS would accept.
        return [
            f"DROP INDEX CONCURRENTLY IF EXISTS {index.name}",
            self.create_index(index).replace("INDEX IF NOT EXISTS", "INDEX CONCURRENTLY", 1),
        ]

    def with_lock_timeout(self, statements: list[str]) -> list[str]:
        return [f"SET {_SHORT_WAIT}", *statements, "RESET lock_timeout"]

    @contextmanager
    def schema_lock(self, tx: Transaction) -> Iterator[None]:
        tx.run(_SCHEMA_LOCK)
        tx.run_text(f"SET LOCAL {_SHORT_WAIT}")
        yield

    def run(self, tx: Transaction, statement: str) -> None:
        try:
            super().run(tx, statement)
        except Contention as error:
            raise TableBusy(str(error)) from error

    def build_index(self, store: Database, index: Index) -> None:
        # The build cannot run in a transaction, so a second connection holds the lock.
        with self.unhurried(store, begin=True) as guard:
            name = self.rename(str(index.name))
            # The server goes on with a build whose client has died.
            if not guard.value(_BUILD_LOCK) or guard.rows(_IS_BEING_BUILT, name=name):
                raise Contention(f"another process is building the index {name}")
            if self.has_index(guard, index):
                return
            # This also ends the last query's snapshot, which the build would wait for.
            guard.run_text("SET LOCAL idle_in_transaction_session_timeout = 0")
            with self.unhurried(store, begin=False) as builder:
                if builder.cursor.connection.prepare_threshold is not None:  # no pooler between
                    builder.run_text("SET statement_timeout = 0")
                for statement in self.create_index_online(index):
                    builder.run_text(self.rename(statement))
