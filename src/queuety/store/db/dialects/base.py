"""What a database must provide for the transitions to run on it."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, Protocol

import msgspec
import sqlalchemy
from sqlalchemy import Insert

from queuety.config.settings import Settings
from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.store.db.compiler import Compiler
from queuety.store.db.sql import NOW, param
from queuety.store.schema.tables import job_tags, jobs

if TYPE_CHECKING:
    from queuety.store.db.external.joining import JoinedTransaction
    from queuety.store.db.pipeline import Result
    from queuety.store.db.transaction import Transaction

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
    branch_token: str | None
    policy: str | None
    payload: str


NEW_COLUMNS = NewRow.__struct_fields__
NEW_COLUMNS_SQL = ", ".join(jobs.c[key].name for key in NEW_COLUMNS)

INSERT_READY = (
    jobs.insert()
    .inline()
    .values(state=0, sort_key=param("place", jobs.c.sort_key), created_at=NOW, available_at=NOW)
)
_INSERT_TAG = job_tags.insert().inline()


class Listener(Protocol):
    def wait(self, timeout: float) -> set[str]:
        """The queues named by wake-ups that come within `timeout`."""

    def close(self) -> None: ...


class Dialect(ABC):
    is_local = False  # on this machine, with one writer at a time
    keeps_dead_rows = False  # in its indexes, until a vacuum
    has_writable_ctes = False  # so one statement can choose rows, change them and give them
    locks_past_ranges = False  # an UPDATE of a range of keys may wait for the row that follows
    polls_per_sleep = 10  # how often an idle worker looks within `worker_sleep`
    # Gives the driver's keywords in place of the URL. It is called for each new connection.
    framework_options: Callable[[], dict[str, Any]] | None = None

    def __init__(self, settings: Settings, sql: sqlalchemy.Dialect) -> None:
        self.settings = settings
        self.compiler = Compiler(sql, settings.table_prefix)
        self._last_wake: dict[str, float] = {}

    @abstractmethod
    def reading(self) -> AbstractContextManager[Any]:
        """A cursor, or a server's `Pipeline`, outside any transaction."""

    @abstractmethod
    def writing(self, *, begin: bool) -> AbstractContextManager[Any]:
        """The same, but its work is committed when the block ends, or else rolled back."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def error_class(self, error: Exception) -> type[DatabaseError]: ...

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

    def insert_with_policies(
        self, tx: Transaction, row: NewRow, pairs: Sequence[tuple[str, str | None]]
    ) -> list[int]:
        """A copy of `row` for each payload and its policy."""
        rows = [
            msgspec.structs.replace(row, size=len(payload), payload=payload, policy=policy)
            for payload, policy in pairs
        ]
        return self.insert_jobs(tx, rows)

    def insert_rows(self, tx: Transaction, insert: Insert, rows: Sequence[dict[str, Any]]) -> None:
        """Send rows with different keys to be written in order, in as few statements as can be."""
        tx.run_each(insert, rows)

    def insert_tags(self, tx: Transaction, ids_by_tag: dict[str, list[int]]) -> None:
        rows = ({"tag": tag, "job_id": each} for tag, ids in ids_by_tag.items() for each in ids)
        tx.run_each(_INSERT_TAG, rows)

    def insert_ready_job(self, tx: Transaction, values: dict[str, Any]) -> int:
        """The usual dispatch, in one statement."""
        tx.run(INSERT_READY, **values)
        tx.woken.add(values["queue"])
        return int(tx.cursor.lastrowid)

    # Sends a unique dispatch without waiting. Its one row has the new job's id, if it wrote one,
    # then `unique_insert.TWIN` and `IS_ONE_STOPPING`. The flag has a new job wake its queue.
    insert_unique_job: Callable[[Transaction, dict[str, Any], bool], Result] | None = None

    def carrying_any_text(
        self, connection: Any, run: Callable[[str], object]
    ) -> AbstractContextManager[None]:
        """For the block, let a caller's connection carry all of Unicode. `run` executes on it."""
        return nullcontext()

    def refresh_statistics(self, tx: Transaction) -> None:
        """Prepare for a statement that steps from each queue to the next."""
        return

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
        if self.was_just_woken(queue) and not tx.foreign:
            return False
        self.note_wake(queue)
        return True

    def was_just_woken(self, queue: str) -> bool:
        return time.monotonic() - self._last_wake.get(queue, 0) < WAKE_INTERVAL

    def note_wake(self, queue: str) -> None:
        if len(self._last_wake) > 1000:
            self._last_wake.clear()
        self._last_wake[queue] = time.monotonic()
