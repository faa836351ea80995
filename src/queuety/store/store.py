"""Runs transitions: in a transaction of our own, or in a caller's."""

from __future__ import annotations

import random
import time
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar

from queuety.errors import DatabaseUnavailable
from queuety.settings import Settings
from queuety.store import admission, callers, connections, migrations
from queuety.store.dialects import open_dialect
from queuety.store.dialects.base import Contention
from queuety.store.sql import select_rows
from queuety.store.tables import jobs
from queuety.store.transaction import Transaction

P = ParamSpec("P")
T = TypeVar("T")
Transition: TypeAlias = Callable[Concatenate[Transaction, P], T]

_JOB_IDS = select_rows(jobs, jobs.c.id)


class Store:
    def __init__(
        self,
        settings: Settings,
        clock_offset: Callable[[], float],
        announce: Callable[[Transaction], None],
    ) -> None:
        self.settings = settings
        self.dialect = open_dialect(settings)
        self._clock_offset = clock_offset
        self._announce = announce
        self._schema_checked = False

    def clock(self) -> float:
        """What to add to the server's time: a test's offset, and for SQLite the time itself."""
        return self._clock_offset() + (time.time() if self.dialect.is_local else 0.0)

    def read(self, query: Transition[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        self._check_schema()
        return self._patiently(lambda: self._read(lambda tx: query(tx, *args, **kwargs)))

    def write(self, change: Transition[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """`change` may be run again after a deadlock, so it must change only the database."""
        self._check_schema()
        return self._patiently(lambda: self._write(lambda tx: change(tx, *args, **kwargs)))

    def write_statement(self, change: Transition[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """For a change of one statement, which needs no BEGIN and no COMMIT."""
        self._check_schema()
        return self._patiently(
            lambda: self._write(lambda tx: change(tx, *args, **kwargs), begin=False)
        )

    def write_on(
        self, connection: object, change: Transition[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`write`, but in the caller's transaction if `connection` is one."""
        if connection is None:
            return self.write(change, *args, **kwargs)
        return self._join(connection, lambda tx: change(tx, *args, **kwargs), one_statement=False)

    def write_statement_on(
        self, connection: object, change: Transition[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`write_statement`, in the caller's transaction."""
        return self._join(connection, lambda tx: change(tx, *args, **kwargs), one_statement=True)

    def awaits_commit(self, job_id: int, connection: object) -> bool:
        """Whether a job written on the caller's connection is still known there alone."""
        if not connections.is_open_transaction(connection):
            return False

        def is_visible(tx: Transaction) -> bool:
            # On SQLite the tables themselves may be waiting for that commit.
            has_tables = self._schema_checked or migrations.stored_version(tx)
            return bool(has_tables and tx.rows(_JOB_IDS, ids=[job_id]))

        return not self._patiently(lambda: self._read(is_visible))

    def migrate(self) -> int:
        """Bring the schema up to date, and give the version it had."""
        found = self._patiently(lambda: self._write(migrations.upgrade))
        self._schema_checked = True
        return found

    def close(self) -> None:
        self.dialect.close()

    def _check_schema(self) -> None:
        if not self._schema_checked:
            if self._patiently(lambda: self._read(migrations.is_due)):
                self.migrate()
            self._schema_checked = True

    def _read(self, query: Callable[[Transaction], T]) -> T:
        with self.dialect.reading() as cursor:
            return query(Transaction(self, cursor, self.dialect.compiler))

    def _write(self, change: Callable[[Transaction], T], *, begin: bool = True) -> T:
        may_be_committed = False
        try:
            with self.dialect.writing(begin=begin) as cursor:
                may_be_committed = not begin
                tx = Transaction(self, cursor, self.dialect.compiler)
                result = change(tx)
                if tx.gates:
                    admission.review(tx)
                self.dialect.wake_before_commit(tx)
                may_be_committed = True
        except DatabaseUnavailable as error:
            if may_be_committed and self.dialect.leaves_doubt(error):
                error.args = (f"{error} (the write may or may not have been committed)",)
            raise
        self.dialect.wake_after_commit(tx)
        if tx.burials or tx.follow_ups:
            self._announce(tx)
        return result

    def _join(
        self, connection: object, change: Callable[[Transaction], T], *, one_statement: bool
    ) -> T:
        loan = connections.borrow(self.dialect, connection)
        if not (self._schema_checked or self.dialect.is_local):
            loan.aside(self._check_schema)
        with callers.joined(self, loan, one_statement=one_statement) as tx:
            if not self._schema_checked:
                # Our own connection would wait for the write lock that the caller holds.
                migrations.ensure_current(tx)
            result = change(tx)
            self.dialect.wake_before_commit(tx)
        self.dialect.wake_after_commit(tx)
        if tx.burials or tx.follow_ups:
            self._announce(tx)
        return result

    def _patiently(self, operation: Callable[[], T]) -> T:
        """Try again for as long as the only trouble is other writers."""
        started = tried_at = time.monotonic()
        while True:
            try:
                return operation()
            except Contention as error:
                now = time.monotonic()
                # The server may keep the next try waiting as long as it kept this one.
                if (now - started) + (now - tried_at) >= self.settings.database_timeout:
                    raise DatabaseUnavailable(self.dialect.explain_wait(error)) from None
                time.sleep(min(0.0001 + (now - started) / 10, 0.005) * random.uniform(0.2, 1))
                tried_at = time.monotonic()
