"""Joining a transaction that belongs to the caller. We never commit, roll back or retry it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from sqlalchemy import ClauseElement, false

from queuety.errors import DatabaseError
from queuety.store.db.external import adapters
from queuety.store.db.external.adapters import ExternalConnection
from queuety.store.db.transaction import Transaction
from queuety.store.schema.tables import schema

if TYPE_CHECKING:
    from queuety.store.db.database import Database

T = TypeVar("T")


class _Bracket(NamedTuple):
    """Makes our writes all or nothing, even if the caller catches an error and commits."""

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
    def __init__(self, store: Database, external: ExternalConnection) -> None:
        super().__init__(store, external.cursor, external.compiler, foreign=True)
        self._external = external

    def committed_rows(self, statement: ClauseElement, /, **values: Any) -> list[Any]:
        rows = self.rows(statement, **values)
        if self.store.dialect.is_local:  # we hold the write lock, so nothing newer exists
            return rows
        return rows + self.read_on_own_connection(lambda fresh: fresh.rows(statement, **values))

    def read_on_own_connection(self, query: Callable[[Transaction], T]) -> T:
        """Read on a connection of our own."""
        return self._external.in_background(lambda: self.store.read(query))


@contextmanager
def joined(
    store: Database, external: ExternalConnection, *, one_statement: bool
) -> Iterator[JoinedTransaction]:
    tx = JoinedTransaction(store, external)
    with closing(external.cursor), store.dialect.carrying_any_text(external.driver, tx.run_text):
        if not store.dialect.is_same_database(tx):
            raise adapters.another_database(store.dialect)
        if store.dialect.is_local:
            with _bracketed(tx, _sqlite_bracket(external)):
                _take_write_lock(tx)
                yield tx
        elif one_statement:
            yield tx
        else:
            with _bracketed(tx, _OWN_TRANSACTION if _commits_at_once(tx, external) else _SAVEPOINT):
                yield tx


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


def _sqlite_bracket(external: ExternalConnection) -> _Bracket:
    if external.driver.in_transaction:
        return _SAVEPOINT
    autocommit = getattr(external.driver, "autocommit", None) is True  # from Python 3.12
    if autocommit or external.driver.isolation_level is None:
        return _OWN_SQLITE_TRANSACTION
    return _IMPLIED_SQLITE_TRANSACTION


def _take_write_lock(tx: Transaction) -> None:
    """SQLite waits for the lock if a transaction begins by writing, but not once it has read."""
    try:
        tx.run(_WRITE_NOTHING)
    except DatabaseError as error:
        if "no such table" not in str(error):
            raise


def _commits_at_once(tx: Transaction, external: ExternalConnection) -> bool:
    if tx.store.settings.database_url.kind == "postgresql":
        return (
            external.dbapi.autocommit and not adapters.adapter_for(external.driver).in_transaction()
        )
    if not external.driver.get_autocommit():
        return False
    # mysqlclient cannot tell whether BEGIN was sent. Outside a transaction no savepoint lasts.
    tx.run_text(_SAVEPOINT.begin)
    try:
        tx.run_text(_RELEASE)
    except DatabaseError:
        return True
    return False
