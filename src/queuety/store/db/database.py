"""Runs a function in a transaction: one of our own, or a caller's."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Mapping
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar

from queuety.config.settings import Settings
from queuety.errors import DatabaseUnavailable
from queuety.store.db.dialects import open_dialect
from queuety.store.db.dialects.base import Contention
from queuety.store.db.external import adapters, joining
from queuety.store.db.sql import select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.owners import Observer
from queuety.store.jobs.scan_positions import ScanPositions
from queuety.store.limits import admission
from queuety.store.schema.migrator import Migrator
from queuety.store.schema.tables import jobs
from queuety.store.sequences import heads

P = ParamSpec("P")
T = TypeVar("T")
TransactionBody: TypeAlias = Callable[Concatenate[Transaction, P], T]

_JOB_IDS = select_rows(jobs, jobs.c.id)


class Database:
    def __init__(
        self,
        settings: Settings,
        clock_offset: Callable[[], float],
        announce: Callable[[Transaction], None],
        observers: Mapping[str, Observer],
    ) -> None:
        self.settings = settings
        self.observers = observers  # by kind of owner
        self.dialect = open_dialect(settings)
        self.scan_positions = (
            ScanPositions(settings.worker_sleep) if self.dialect.keeps_dead_rows else None
        )
        self._clock_offset = clock_offset
        self._announce = announce
        self.schema = Migrator(self)

    def clock(self) -> float:
        """What to add to the server's time: a test's offset, and for SQLite the time itself."""
        return self._clock_offset() + (time.time() if self.dialect.is_local else 0.0)

    def read(self, query: TransactionBody[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._checked(lambda: self._read(lambda tx: query(tx, *args, **kwargs)))

    def write(self, change: TransactionBody[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """`change` may be run again after a deadlock, so it must change only the database."""
        return self._checked(lambda: self._write(lambda tx: change(tx, *args, **kwargs)))

    def write_statement(
        self, change: TransactionBody[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """For a change of one statement, which needs no BEGIN and no COMMIT."""
        return self._checked(
            lambda: self._write(lambda tx: change(tx, *args, **kwargs), begin=False)
        )

    def write_on(
        self,
        connection: object,
        change: TransactionBody[P, T],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """`write`, but in the caller's transaction if `connection` is one."""
        if connection is None:
            return self.write(change, *args, **kwargs)
        return self._join(connection, lambda tx: change(tx, *args, **kwargs), one_statement=False)

    def write_statement_on(
        self,
        connection: object,
        change: TransactionBody[P, T],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """`write_statement`, in the caller's transaction."""
        return self._join(connection, lambda tx: change(tx, *args, **kwargs), one_statement=True)

    def awaits_commit(self, job_id: int, connection: object) -> bool:
        """Whether a job written on the caller's connection is still known there alone."""
        if not adapters.adapter_for(connection).in_transaction():
            return False

        def is_visible(tx: Transaction) -> bool:
            # On SQLite the tables themselves may be waiting for that commit.
            return bool(self.schema.has_tables(tx) and tx.rows(_JOB_IDS, ids=[job_id]))

        return not self.read_unchecked(is_visible)

    def read_unchecked(self, query: Callable[[Transaction], T]) -> T:
        """`read`, on whatever tables the database has."""
        return self._retrying(lambda: self._read(query))

    def write_unchecked(
        self, change: Callable[[Transaction], T], patience: float | None = None
    ) -> T:
        """`write`, on whatever tables the database has. `patience` replaces `database_timeout`."""
        return self._retrying(lambda: self._write(change), patience)

    def close(self) -> None:
        self.dialect.close()

    def _checked(self, operation: Callable[[], T]) -> T:
        if self.schema.is_current:
            return self._retrying(operation)
        return self.schema.attempt(lambda: self._retrying(operation))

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
                if tx.gates or tx.applicants:
                    admission.review(tx)
                if tx.vacated_heads:
                    heads.remove_vacated(tx, tx.vacated_heads)
                self.dialect.wake_before_commit(tx)
                may_be_committed = True
        except DatabaseUnavailable as error:
            if may_be_committed and self.dialect.leaves_doubt(error):
                error.args = (f"{error} (the write may or may not have been committed)",)
            raise
        if tx.woken and self.scan_positions:
            self.scan_positions.rewind(tx)
        self.dialect.wake_after_commit(tx)
        if tx.setbacks or tx.follow_ups or tx.run_events:
            self._announce(tx)
        return result

    def _join(
        self, connection: object, change: Callable[[Transaction], T], *, one_statement: bool
    ) -> T:
        external = adapters.adapter_for(connection).open(self.dialect)
        if not (self.schema.is_checked or self.dialect.is_local):
            external.in_background(self.schema.check)
        with joining.joined(self, external, one_statement=one_statement) as tx:
            result = change(tx) if self.schema.is_current else self.schema.attempt_in(tx, change)
            self.dialect.wake_before_commit(tx)
        self.dialect.wake_after_commit(tx)
        if tx.setbacks or tx.follow_ups or tx.run_events:
            self._announce(tx)
        return result

    def _retrying(self, operation: Callable[[], T], patience: float | None = None) -> T:
        """Try again for as long as the only trouble is other writers."""
        patience = patience or self.settings.database_timeout
        started = tried_at = time.monotonic()
        while True:
            try:
                return operation()
            except Contention as error:
                now = time.monotonic()
                # The server may keep the next try waiting as long as it kept this one.
                if (now - started) + (now - tried_at) >= patience:
                    raise DatabaseUnavailable(self.dialect.explain_wait(error)) from None
                time.sleep(min(0.0001 + (now - started) / 10, 0.005) * random.uniform(0.2, 1))
                tried_at = time.monotonic()
