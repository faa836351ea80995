"""Runs transitions: in a transaction of our own, or in a caller's."""

from __future__ import annotations

import random
import time
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar

from queuety.errors import DatabaseUnavailable
from queuety.settings import Settings
from queuety.store import admission, migrations
from queuety.store.callers import is_open_transaction, joined
from queuety.store.dialects import open_dialect
from queuety.store.dialects.base import Contention
from queuety.store.moves import Move
from queuety.store.transaction import Transaction

P = ParamSpec("P")
T = TypeVar("T")
Transition: TypeAlias = Callable[Concatenate[Transaction, P], T]


class Store:
    def __init__(
        self,
        settings: Settings,
        clock_offset: Callable[[], float],
        on_burial: Callable[[Move], None],
    ) -> None:
        self.settings = settings
        self.dialect = open_dialect(settings)
        self._clock_offset = clock_offset
        self._on_burial = on_burial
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
        self.prepare_to_join()
        with joined(self, connection) as tx:
            if not self._schema_checked:
                # Our own connection would wait for the write lock that the caller may hold.
                migrations.ensure_current(tx)
            result = change(tx, *args, **kwargs)
            self.dialect.wake_before_commit(tx)
        self.dialect.wake_after_commit(tx)
        return result

    def prepare_to_join(self) -> None:
        if not self.dialect.is_local:
            self._check_schema()

    def is_open_transaction(self, connection: object) -> bool:
        return is_open_transaction(connection)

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
        with self.dialect.writing(begin=begin) as cursor:
            tx = Transaction(self, cursor, self.dialect.compiler)
            result = change(tx)
            if tx.gates:
                admission.review(tx)
            self.dialect.wake_before_commit(tx)
        self.dialect.wake_after_commit(tx)
        for move in tx.burials:
            self._on_burial(move)
        return result

    def _patiently(self, operation: Callable[[], T]) -> T:
        """Try again for as long as the only trouble is other writers."""
        started = time.monotonic()
        while True:
            try:
                return operation()
            except Contention as error:
                waited = time.monotonic() - started
                if waited >= self.settings.database_timeout:
                    raise DatabaseUnavailable(self.dialect.explain_wait(error)) from None
                time.sleep(min(0.0001 + waited / 10, 0.005) * random.uniform(0.2, 1))
