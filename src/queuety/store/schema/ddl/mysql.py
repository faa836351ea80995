"""MySQL and MariaDB, where each DDL statement commits by itself."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, cast

from sqlalchemy import Index, Table, text
from sqlalchemy.schema import CreateIndex

from queuety.errors import DatabaseError
from queuety.store.db.dialects.base import Contention
from queuety.store.db.dialects.connecting.mysql import error_code
from queuety.store.db.dialects.server import ServerDialect
from queuety.store.db.transaction import Transaction
from queuety.store.schema.ddl.base import LOCK_TIMEOUT, Ddl, TableBusy

if TYPE_CHECKING:
    from queuety.store.db.database import Database

_DUPLICATE_INDEX = 1061
_INTERRUPTED = 1317

_OURS = "table_schema = DATABASE() AND table_name = :table"
_SCHEMA_LOCK = text("SELECT GET_LOCK(CONCAT('queuety_', CRC32(DATABASE())), 1)")
_BUILD_LOCK = text("SELECT GET_LOCK(CONCAT('queuety_index_', CRC32(DATABASE())), 0)")
_SHORT_WAIT = "SET SESSION lock_wait_timeout = 1"
_USUAL_WAIT = "SET SESSION lock_wait_timeout = DEFAULT"
_IS_WAITING = (
    "SELECT 1 FROM information_schema.processlist "
    "WHERE id = %s AND state = 'Waiting for table metadata lock'"
)


class MySQLDdl(Ddl):
    table_query = text(f"SELECT 1 FROM information_schema.tables WHERE {_OURS}")
    column_query = text(
        f"SELECT 1 FROM information_schema.columns WHERE {_OURS} AND column_name = :name"
    )
    index_query = text(
        f"SELECT 1 FROM information_schema.statistics WHERE {_OURS} AND index_name = :name"
    )

    def with_table_options(self, statement: str) -> str:
        return statement.replace("{table_options}", self._table_options)

    @cached_property
    def _table_options(self) -> str:
        """Room for long keys, and a collation that heeds case, accents and trailing spaces."""
        with self.dialect.reading() as cursor:
            is_mariadb = "MariaDB" in cursor.connection.get_server_info()
        collation = "utf8mb4_nopad_bin" if is_mariadb else "utf8mb4_0900_bin"
        return f"ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE={collation}"

    def create_table(self, table: Table) -> str:
        return f"{super().create_table(table)} {self._table_options}"

    def add_column(self, table: str, definition: str) -> str:
        # The server must refuse, and not copy the table, if it cannot do this at once.
        return f"{super().add_column(table, definition)}, ALGORITHM=INSTANT"

    def create_index(self, index: Index) -> str:
        return self.compile(CreateIndex(index))  # MySQL has no IF NOT EXISTS here

    def create_index_online(self, index: Index) -> list[str]:
        return self.with_lock_timeout([self._online(index)])

    def _online(self, index: Index) -> str:
        return f"{self.create_index(index)} ALGORITHM=INPLACE LOCK=NONE"

    def insert_if_absent(self, into: str) -> str:
        return f"INSERT IGNORE INTO {into}"

    def with_lock_timeout(self, statements: list[str]) -> list[str]:
        return [_SHORT_WAIT, *statements, _USUAL_WAIT]

    @contextmanager
    def schema_lock(self, tx: Transaction) -> Iterator[None]:
        if not tx.value(_SCHEMA_LOCK):
            raise Contention(f"{self.dialect.settings.database_url}: another process is migrating")
        try:
            tx.run_text(_SHORT_WAIT)
            yield
        finally:
            tx.run_text("DO RELEASE_ALL_LOCKS()")
            tx.run_text(_USUAL_WAIT)

    def run(self, tx: Transaction, statement: str) -> None:
        try:
            with self._interrupted_if_blocked(tx.cursor.connection.thread_id()):
                super().run(tx, statement)
        except DatabaseError as error:
            code = error_code(error.__cause__)
            if isinstance(error, Contention) or code == _INTERRUPTED:
                raise TableBusy(f"{self.dialect.settings.database_url}: lock timeout") from error
            if code != _DUPLICATE_INDEX:
                raise

    def build_index(self, store: Database, index: Index) -> None:
        with self.unhurried(store, begin=False) as builder:  # hanging up frees the lock
            if not builder.value(_BUILD_LOCK):
                raise Contention(f"another process is building {self.rename(str(index.name))}")
            if not self.has_index(builder, index):
                builder.run_text(_SHORT_WAIT)
                self.run(builder, self._online(index))

    @contextmanager
    def _interrupted_if_blocked(self, session: int) -> Iterator[None]:
        """`lock_wait_timeout` counts whole seconds, so a second connection ends the wait sooner."""
        finished = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(session, finished), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()

    def _watch(self, session: int, finished: threading.Event) -> None:
        if finished.wait(LOCK_TIMEOUT / 2):
            return
        server = cast(ServerDialect, self.dialect)
        # If this fails, as when no connection is free, the server's own timeout still holds.
        with suppress(Exception), closing(server.connect()) as connection:
            cursor, was_waiting = connection.cursor(), False
            while True:
                is_waiting = bool(cursor.execute(_IS_WAITING, (session,)))
                if is_waiting and was_waiting:
                    cursor.execute(f"KILL QUERY {session:d}")
                was_waiting = is_waiting
                if finished.wait(LOCK_TIMEOUT / 2):
                    return
