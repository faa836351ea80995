"""Bringing a database up to date while it is in use.

First use adds tables and columns, which is quick. If it may not, or a table stays locked, the
process goes on with the tables that exist, and only a call that needs a new one fails. A worker
needs them all. An index on a table with rows is left to `migrate` and to workers.
"""

from __future__ import annotations

import logging
import random
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import literal_column, select

from queuety.errors import DatabaseError, DatabaseUnavailable, SchemaError
from queuety.store.db.dialects.base import Contention
from queuety.store.db.transaction import Transaction
from queuety.store.schema import migrations
from queuety.store.schema.ddl import Ddl, TableBusy, ddl_for
from queuety.store.schema.ddl.base import LOCK_TIMEOUT
from queuety.store.schema.migrations import BASE_VERSION, Phase
from queuety.store.schema.steps import AddIndex, Step

if TYPE_CHECKING:
    from queuety.store.db.database import Database

T = TypeVar("T")

FIRST_USE_PATIENCE = 0.5  # seconds that a first use spends on locks before it goes on without

logger = logging.getLogger("queuety")


class Migrator:
    def __init__(self, store: Database) -> None:
        self.is_checked = False  # the database has tables, of version 1 at least
        self.is_current = False  # it has every table and column too
        self._store = store
        self._ddl = ddl_for(store.dialect)

    def due(self) -> list[Phase]:
        return self._read(migrations.due)

    def script(self, wanted: list[Phase]) -> list[str]:
        return migrations.script(self._ddl, wanted)

    def has_tables(self, tx: Transaction) -> bool:
        return self.is_checked or migrations.has_base(self._ddl, tx)

    def migrate(self) -> int:
        """Do all that is due, whatever `auto_migrate` says, and give the version that it found."""
        due = self.due()
        self._add_tables(due, self._store.settings.database_timeout)
        self.is_checked = self.is_current = True
        indexes = [phase for phase in self.due() if phase.is_indexes] if due else []
        while not self.build_indexes(indexes):
            time.sleep(LOCK_TIMEOUT)
        return migrations.version_before(due)

    def check(self) -> None:
        """Before the first use."""
        if self.is_checked:
            return
        due = self._read(migrations.unrecorded)
        if migrations.version_before(due) < BASE_VERSION:
            self.require_current()
            return
        try:
            self._catch_up(due, FIRST_USE_PATIENCE)
        except DatabaseError as error:
            level = logging.WARNING if isinstance(error, SchemaError) else logging.INFO
            logger.log(level, "Going on with the tables that exist: %s", error)
            self.is_checked = True

    def require_current(self) -> None:
        """Add the tables and columns that are missing, or raise why that cannot be done."""
        if not self.is_current:
            due = self._read(migrations.unrecorded)
            self._catch_up(due, self._store.settings.database_timeout)

    def attempt(self, operation: Callable[[], T]) -> T:
        """Run a transaction of our own, on a database that may lack something."""
        self.check()
        was_current = self.is_current
        try:
            return operation()
        except DatabaseError as error:
            if was_current or type(error) is not DatabaseError:
                raise
        self.require_current()
        return operation()

    def attempt_in(self, tx: Transaction, change: Callable[[Transaction], T]) -> T:
        """Like `attempt`, in a caller's transaction, where nothing can be tried again."""
        if self._store.dialect.is_local:
            # Our own connection would wait for the write lock that the caller holds. The caller
            # may yet roll back, so nothing is remembered.
            due = migrations.unrecorded(self._ddl, tx)
            if not _tables_of(due):
                return change(tx)
            if self._store.settings.auto_migrate:
                self._apply_all(tx, due)
                return change(tx)
            if migrations.version_before(due) < BASE_VERSION:
                raise self._refusal(due, "auto_migrate is off")
        try:
            return change(tx)
        except DatabaseError as error:
            if type(error) is not DatabaseError:
                raise
            self.is_checked = False  # so that the next call tries to migrate again
            raise SchemaError(
                f"{error}; the schema is older than this Queuety: run `queuety migrate`"
            ) from error

    def unbuilt_indexes(self) -> list[Phase]:
        return [phase for phase in self._read(migrations.unrecorded) if phase.is_indexes]

    def build_indexes(self, due: list[Phase]) -> bool:
        """False if another process is at it."""
        patience = self._store.settings.database_timeout
        for phase in due:
            for step in phase.steps:
                assert isinstance(step, AddIndex)
                try:
                    self._until_free(
                        partial(self._ddl.build_index, self._store, step.index), patience
                    )
                except Contention:
                    return False
            self._write([phase.record(self._ddl)], patience)
        return True

    def _catch_up(self, due: list[Phase], patience: float) -> None:
        if missing := _tables_of(due):
            if not self._store.settings.auto_migrate:
                raise self._refusal(missing, "auto_migrate is off")
            try:
                self._add_tables(due, patience)
            except DatabaseError as error:
                if type(error) is not DatabaseError:
                    raise
                raise self._refusal(missing, f"it could not be migrated ({error})") from error
        self.is_checked = self.is_current = True

    def _refusal(self, due: list[Phase], why: str) -> SchemaError:
        return SchemaError(
            f"{self._store.settings.database_url} has schema version "
            f"{migrations.version_before(due)}, not {migrations.latest_version()}, and {why}: "
            "run `queuety migrate`"
        )

    def _add_tables(self, due: list[Phase], patience: float) -> None:
        if not _tables_of(due):
            return
        if self._store.dialect.is_local or migrations.version_before(due) < BASE_VERSION:
            # Nobody else is using the database, so one transaction holds nobody up.
            write = partial(self._store.write_unchecked, patience=patience)
            self._until_free(lambda: write(lambda tx: self._apply_all(tx, due)), patience)
            return
        for phase in _tables_of(due):
            # A transaction for each, so that no table stays locked while we wait for the next.
            for step in [*phase.steps, phase.record(self._ddl)]:
                self._write([step], patience)

    def _apply_all(self, tx: Transaction, due: list[Phase]) -> None:
        with self._ddl.schema_lock(tx):
            for phase in due:
                if all(self._is_quick(tx, step) for step in phase.steps):
                    self._apply(tx, [*phase.steps, phase.record(self._ddl)])

    def _is_quick(self, tx: Transaction, step: Step) -> bool:
        if not isinstance(step, AddIndex):
            return True
        return not tx.rows(select(literal_column("1")).select_from(step.table).limit(1))

    def _write(self, steps: list[Step], patience: float) -> None:
        def change(tx: Transaction) -> None:
            with self._ddl.schema_lock(tx):
                self._apply(tx, steps)

        self._until_free(lambda: self._store.write_unchecked(change, patience=patience), patience)

    def _apply(self, tx: Transaction, steps: list[Step]) -> None:
        for step in steps:
            if not step.exists(self._ddl, tx):  # another process may have come first
                for statement in step.statements(self._ddl):
                    self._ddl.run(tx, statement)

    def _until_free(self, change: Callable[[], None], patience: float) -> None:
        give_up_at = time.monotonic() + patience
        while True:
            try:
                return change()
            except TableBusy as error:
                pause = LOCK_TIMEOUT * random.uniform(1, 3)  # those who queued behind us pass
                if time.monotonic() + pause >= give_up_at:
                    raise DatabaseUnavailable(
                        f"{error}: an open transaction or a backup is using a table that the "
                        "migration must change. Migrate again when it has ended"
                    ) from None
                time.sleep(pause)

    def _read(self, query: Callable[[Ddl, Transaction], T]) -> T:
        return self._store.read_unchecked(partial(query, self._ddl))


def _tables_of(due: list[Phase]) -> list[Phase]:
    return [phase for phase in due if not phase.is_indexes]
