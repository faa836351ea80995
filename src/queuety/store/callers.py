"""Joining a transaction that belongs to the caller. We never commit, roll back or retry it."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from sqlalchemy import ClauseElement, false

from queuety.errors import DatabaseError
from queuety.store import connections
from queuety.store.awaiting import AwaitedPsycopg
from queuety.store.connections import Loan
from queuety.store.tables import schema
from queuety.store.transaction import Transaction
from queuety.threads import in_thread

if TYPE_CHECKING:
    from queuety.store.store import Store

T = TypeVar("T")


class _Bracket(NamedTuple):
    """What makes our statements all or nothing, even if the caller catches an error and commits."""

    begin: str
    keep: tuple[str, ...]
    undo: tuple[str, ...]


_RELEASE = "RELEASE SAVEPOINT queuety"
_SAVEPOINT = _Bracket("SAVEPOINT queuety", (_RELEASE,), ("ROLLBACK TO SAVEPOINT queuety", _RELEASE))
_OWN_TRANSACTION = _Bracket("BEGIN", ("COMMIT",), ("ROLLBACK",))
_OWN_SQLITE_TRANSACTION = _OWN_TRANSACTION._replace(begin="BEGIN IMMEDIATE")
# sqlite3 would begin one at our first INSERT, and leave it for the caller to commit.
_IMPLIED_SQLITE_TRANSACTION = _OWN_SQLITE_TRANSACTION._replace(keep=())

_WRITE_NOTHING = schema.delete().where(false())


class JoinedTransaction(Transaction):
    def __init__(self, store: Store, loan: Loan) -> None:
        super().__init__(store, loan.cursor, loan.compiler, foreign=True)
        self._loan = loan

    def committed_rows(self, statement: ClauseElement, /, **values: Any) -> list[Any]:
        rows = self.rows(statement, **values)
        if self.store.dialect.is_local:  # we hold the write lock, so nothing newer exists
            return rows
        return rows + self.read_aside(lambda fresh: fresh.rows(statement, **values))

    def read_aside(self, query: Callable[[Transaction], T]) -> T:
        """Read on a connection of our own."""
        return self._loan.aside(lambda: self.store.read(query))


@contextmanager
def joined(store: Store, loan: Loan, *, one_statement: bool) -> Iterator[JoinedTransaction]:
    tx = JoinedTransaction(store, loan)
    with closing(loan.cursor):
        if not store.dialect.is_same_database(tx):
            raise connections.another_database(store.dialect)
        if store.dialect.is_local:
            with _bracketed(tx, _sqlite_bracket(loan)):
                _take_write_lock(tx)
                yield tx
        elif one_statement:
            yield tx
        else:
            with _bracketed(tx, _OWN_TRANSACTION if _commits_at_once(tx, loan) else _SAVEPOINT):
                yield tx


async def awaited(connection: Any, send: Callable[[object], T]) -> T:
    """Call `send(connection)` from a coroutine."""
    connection = connections.unscoped(connection)
    if isinstance(connection, sqlite3.Connection):
        return send(connection)  # it refuses every thread but its own
    if not connections.is_async(connection):
        return await in_thread(lambda: send(connection))
    bridge = connection if hasattr(connection, "run_sync") else AwaitedPsycopg(connection)
    return await bridge.run_sync(send)


@contextmanager
def _bracketed(tx: Transaction, bracket: _Bracket) -> Iterator[None]:
    tx.run_text(bracket.begin)
    try:
        yield
        for statement in bracket.keep:
            tx.run_text(statement)
    except BaseException:
        with suppress(DatabaseError):  # a deadlock or a lost connection has undone it already
            for statement in bracket.undo:
                tx.run_text(statement)
        raise


def _sqlite_bracket(loan: Loan) -> _Bracket:
    if loan.driver.in_transaction:
        return _SAVEPOINT
    autocommit = getattr(loan.driver, "autocommit", None) is True  # from Python 3.12
    if autocommit or loan.driver.isolation_level is None:
        return _OWN_SQLITE_TRANSACTION
    return _IMPLIED_SQLITE_TRANSACTION


def _take_write_lock(tx: Transaction) -> None:
    """SQLite waits for the lock if a transaction begins by writing, but not once it has read."""
    try:
        tx.run(_WRITE_NOTHING)
    except DatabaseError as error:
        if "no such table" not in str(error):
            raise


def _commits_at_once(tx: Transaction, loan: Loan) -> bool:
    if tx.store.settings.database_url.kind == "postgresql":
        return loan.adapter.autocommit and not connections.is_open_transaction(loan.driver)
    if not loan.driver.get_autocommit():
        return False
    # mysqlclient cannot tell whether BEGIN was sent. Outside a transaction no savepoint lasts.
    tx.run_text(_SAVEPOINT.begin)
    try:
        tx.run_text(_RELEASE)
    except DatabaseError:
        return True
    return False
