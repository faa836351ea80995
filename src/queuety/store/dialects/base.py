"""What a database must provide for the transitions to run on it."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, Protocol

import msgspec
import sqlalchemy
from sqlalchemy.schema import CreateIndex, CreateTable

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.settings import Settings
from queuety.store.compiler import Compiler
from queuety.store.sql import NOW, param
from queuety.store.tables import jobs

if TYPE_CHECKING:
    from queuety.store.callers import JoinedTransaction
    from queuety.store.transaction import Transaction

# A burst sends one wake-up in this many seconds. A woken worker looks again every few
# milliseconds for a while, which is how it finds the last job of the burst.
WAKE_INTERVAL = 0.004


class Contention(DatabaseUnavailable):
    """Another writer was in the way, and nothing was written: try again."""


class NewRow(msgspec.Struct, array_like=True, gc=False):
    state: int
    queue: str
    sort_key: float
    tier: int
    handler: str
    max_attempts: int
    size: int
    created_at: float
    available_at: float
    held_by: str | None
    owner: str | None
    tag: str | None
    policy: str | None
    payload: str


NEW_COLUMNS = NewRow.__struct_fields__

INSERT_READY = (
    jobs.insert()
    .inline()
    .values(state=0, sort_key=param("place", jobs.c.sort_key), created_at=NOW, available_at=NOW)
)


class Listener(Protocol):
    def wait(self, timeout: float) -> set[str]:
        """The queues named by wake-ups that come within `timeout`."""

    def close(self) -> None: ...


class Dialect(ABC):
    is_local = False  # on this machine, with one writer at a time
    polls_per_sleep = 10  # how often an idle worker looks within `worker_sleep`

    def __init__(self, settings: Settings, sql: sqlalchemy.Dialect) -> None:
        self.settings = settings
        self.compiler = Compiler(sql, settings.table_prefix)
        self._last_wake: dict[str, float] = {}

    @abstractmethod
    def reading(self) -> AbstractContextManager[Any]:
        """A cursor outside any transaction."""

    @abstractmethod
    def writing(self, *, begin: bool) -> AbstractContextManager[Any]:
        """A cursor whose work is committed when the block ends, or else rolled back."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def error_class(self, error: Exception) -> type[DatabaseError]: ...

    @abstractmethod
    def has_table(self, tx: Transaction, name: str) -> bool: ...

    @abstractmethod
    def is_same_database(self, tx: JoinedTransaction) -> bool:
        """Whether a caller's connection leads to the queue's database."""

    @abstractmethod
    def insert_jobs(self, tx: Transaction, rows: Sequence[NewRow]) -> list[int]:
        """Gives the ids, which rise in the order of `rows`."""

    def insert_alike(self, tx: Transaction, row: NewRow, payloads: list[str]) -> list[int]:
        """A copy of `row` for each payload."""
        rows = [msgspec.structs.replace(row, size=len(text), payload=text) for text in payloads]
        return self.insert_jobs(tx, rows)

    def insert_ready_job(self, tx: Transaction, values: dict[str, Any]) -> int:
        """The usual dispatch, in one statement."""
        tx.run(INSERT_READY, **values)
        tx.woken.add(values["queue"])
        return int(tx.cursor.lastrowid)

    def reason_of(self, error: Exception) -> str:
        return str(error)

    def explain(self, error: Exception) -> DatabaseError:
        reason = " ".join(self.reason_of(error).split()) or type(error).__name__
        return self.error_class(error)(f"{self.settings.database_url}: {reason}")

    def leaves_doubt(self, error: DatabaseUnavailable) -> bool:
        """Whether a commit that ended in `error` may have happened all the same."""
        return not (self.is_local or isinstance(error, Contention))

    def explain_wait(self, error: Contention) -> str:
        return f"{error} (gave up after database_timeout, {self.settings.database_timeout:g} s)"

    @contextmanager
    def explaining(self, errors: type[Exception] | tuple[type[Exception], ...]) -> Iterator[None]:
        try:
            yield
        except errors as error:
            raise self.explain(error) from error

    # Wake-ups are hints: polling stands behind them, so a dialect may do without.

    def wake_before_commit(self, tx: Transaction) -> None:
        return None

    def wake_after_commit(self, tx: Transaction) -> None:
        return None

    listen: Callable[[], Listener] | None = None

    def is_wake_due(self, tx: Transaction, queue: str) -> bool:
        now = time.monotonic()
        if not tx.foreign and now - self._last_wake.get(queue, 0) < WAKE_INTERVAL:
            return False
        if len(self._last_wake) > 1000:
            self._last_wake.clear()
        self._last_wake[queue] = now
        return True

    # Schema

    def create_table(self, ddl: CreateTable) -> str:
        return str(ddl.compile(dialect=self.compiler.dialect)).strip()

    def create_index(self, ddl: CreateIndex) -> str:
        return str(ddl.compile(dialect=self.compiler.dialect))

    def table_tuning(self) -> list[str]:
        return []

    def run_ddl(self, tx: Transaction, statement: str) -> None:
        tx.run_text(statement)

    @contextmanager
    def schema_lock(self, tx: Transaction) -> Iterator[None]:
        yield
