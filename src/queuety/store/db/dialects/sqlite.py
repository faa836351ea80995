"""SQLite: one file in WAL mode, with one connection for writing and one for reading."""

from __future__ import annotations

import errno
import fcntl
import logging
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakSet

from msgspec import json
from msgspec.structs import asdict, astuple
from sqlalchemy import TextClause, text
from sqlalchemy.dialects.sqlite import dialect

from queuety.config.settings import Settings
from queuety.errors import ConfigurationError, DatabaseError, DatabaseUnavailable
from queuety.store.db.dialects.base import NEW_COLUMNS, NEW_COLUMNS_SQL, Contention, Dialect, NewRow
from queuety.store.db.dialects.side_files import open_side_file
from queuety.store.db.dialects.wake_pipes import WakePipe, wake_workers
from queuety.store.schema.tables import job_tags, jobs

if TYPE_CHECKING:
    from queuety.store.db.transaction import Transaction

logger = logging.getLogger("queuety")

_FILES = text("PRAGMA database_list")  # not a SELECT, which would begin the caller's snapshot
_LAST_ID = text("SELECT last_insert_rowid()")
_INSERT_JOBS = (
    f"INSERT INTO {jobs.name} ({NEW_COLUMNS_SQL}) VALUES ({', '.join('?' * len(NEW_COLUMNS))})"
)


def _insert_copies(payload: str, policy: str) -> TextClause:
    """Insert a job for each `value` in a JSON array. Its other columns are parameters."""
    varying = {"size": f"length({payload})", "payload": payload, "policy": policy}
    values = ", ".join(varying.get(name, f":{name}") for name in NEW_COLUMNS)
    return text(
        f"INSERT INTO {jobs.name} ({NEW_COLUMNS_SQL}) SELECT {values} FROM json_each(:items)"
    )


_INSERT_ALIKE = _insert_copies("value", ":policy")
_INSERT_WITH_POLICIES = _insert_copies("json_extract(value, '$[0]')", "json_extract(value, '$[1]')")
_INSERT_TAGS = text(
    f"INSERT INTO {job_tags.name} (tag, job_id) "
    "SELECT tag.key, job.value FROM json_each(:tags) AS tag, json_each(tag.value) AS job"
)
# A dispatch syncs three pages, however small its job. This counts only in a file that we create.
PAGE_BYTES = 2048


class SQLite(Dialect):
    is_local = True
    polls_per_sleep = 4  # only a caller's transaction commits without a wake-up

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, dialect(paramstyle="named"))
        if sqlite3.sqlite_version_info < (3, 35):
            raise ConfigurationError(f"SQLite 3.35 or later is needed: {sqlite3.sqlite_version}")
        self._path = settings.database_url.path
        self._wake_folder = f"{self._path}-wake"
        self._reader: sqlite3.Connection | None = None
        self._writer: sqlite3.Connection | None = None
        self._side_file: int | None = None
        self._reader_lock = threading.RLock()
        self._writer_lock = threading.RLock()
        self.listen = lambda: WakePipe(self._wake_folder, self._path)
        _open_files.add(self)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Cursor]:
        with self._reader_lock, self.explaining((sqlite3.Error, OSError)):
            self._reader = self._reader or self._connect()
            with closing(self._reader.cursor()) as cursor:
                yield cursor

    @contextmanager
    def writing(self, *, begin: bool) -> Iterator[sqlite3.Cursor]:
        with self._writer_lock:
            try:
                self._take_turn()
                self._writer = self._writer or self._connect_writer()
                # Closed under the lock: a cursor that is collected later resets its last
                # statement, which the connection may by then have lent to another thread.
                cursor = self._writer.cursor()
                try:
                    if begin:
                        cursor.execute("BEGIN IMMEDIATE")
                    yield cursor
                finally:
                    cursor.close()
                self._writer.commit()
            except (sqlite3.Error, OSError) as error:
                raise self.explain(error) from error
            finally:
                if self._writer and self._writer.in_transaction:
                    self._writer.rollback()
                if self._side_file is not None:
                    fcntl.flock(self._side_file, fcntl.LOCK_UN)

    def _take_turn(self) -> None:
        """Keep our writes and checkpoints apart, which SQLite before 3.51.3 can get wrong.

        Nobody waits for SQLite's own lock while holding this one: the busy timeout is zero.
        """
        if self._side_file is None:
            self._side_file = open_side_file(
                f"{self._path}-lock", os.O_CREAT | os.O_RDONLY, self._path
            )
        try:
            fcntl.flock(self._side_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Contention("another Queuety process is writing") from None

    def _connect(self) -> sqlite3.Connection:
        if not self._path.parent.is_dir():
            raise DatabaseError(f"{self._path}: the folder {self._path.parent} does not exist")
        if not self._path.exists():
            logger.info("Creating the database %s", self._path)
        connection = sqlite3.connect(
            self._path, timeout=0, isolation_level=None, check_same_thread=False
        )
        connection.text_factory = _text_or_bytes
        return connection

    def _connect_writer(self) -> sqlite3.Connection:
        connection = self._connect()
        try:
            connection.executescript(
                f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA journal_mode = WAL;"
                "PRAGMA temp_store = MEMORY;"  # or an UPDATE of many rows spills its undo log
                f"PRAGMA synchronous = {self.settings.durability};"
                f"PRAGMA fullfsync = {self.settings.durability == 'full'}"
            )
        except BaseException:
            connection.close()
            raise
        return connection

    def close(self) -> None:
        with self._writer_lock, self._reader_lock:
            for connection in filter(None, (self._reader, self._writer)):
                connection.close()
            if self._side_file is not None:
                os.close(self._side_file)
            self._reader = self._writer = self._side_file = None

    def error_class(self, error: Exception) -> type[DatabaseError]:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL):
            return Contention
        full_or_failing = code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
        is_out_of_room = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        return DatabaseUnavailable if full_or_failing or is_out_of_room else DatabaseError

    def explain_wait(self, error: Contention) -> str:
        return (
            f"{self._path}: another connection has held the write lock for database_timeout "
            f"({self.settings.database_timeout:g} s). If this thread has an open write transaction "
            "on the same file, pass its connection as connection=, or commit it first"
        )

    def is_same_database(self, tx: Transaction) -> bool:
        return Path(tx.rows(_FILES)[0][2]).resolve() == self._path

    def insert_jobs(self, tx: Transaction, rows: Sequence[NewRow]) -> list[int]:
        tx.run_text(self.compiler.rename(_INSERT_JOBS), list(map(astuple, rows)), many=True)
        return _last_ids(tx, len(rows))

    def insert_alike(self, tx: Transaction, row: NewRow, payloads: list[str]) -> list[int]:
        # Binding each row's values would take as long as writing them.
        tx.run(_INSERT_ALIKE, **asdict(row), items=json.encode(payloads).decode())
        return _last_ids(tx, len(payloads))

    def insert_with_policies(
        self, tx: Transaction, row: NewRow, pairs: Sequence[tuple[str, str | None]]
    ) -> list[int]:
        tx.run(_INSERT_WITH_POLICIES, **asdict(row), items=json.encode(pairs).decode())
        return _last_ids(tx, len(pairs))

    def insert_tags(self, tx: Transaction, ids_by_tag: dict[str, list[int]]) -> None:
        tx.send(_INSERT_TAGS, tags=json.encode(ids_by_tag).decode())

    def wake_after_commit(self, tx: Transaction) -> None:
        for queue in tx.woken:
            if self.is_wake_due(tx, queue):
                wake_workers(self._wake_folder, queue)

    def suspend(self) -> None:
        self._writer_lock.acquire()
        self._reader_lock.acquire()
        self.close()

    def resume(self) -> None:
        self._reader_lock.release()
        self._writer_lock.release()


def _last_ids(tx: Transaction, count: int) -> list[int]:
    last = tx.value(_LAST_ID)  # with one writer at a time, the ids are consecutive
    return list(range(last - count + 1, last + 1))


def _text_or_bytes(stored: bytes) -> str | bytes:
    """A row with broken text must fail alone, not the query that reads it with others."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored


# A child that inherits an open connection believes it holds file locks that it does not, even on
# connections it opens later. So ours are closed for the fork, and reopen when next needed.
_open_files: WeakSet[SQLite] = WeakSet()
_forking = threading.RLock()
_suspended: list[SQLite] = []


def _before_fork() -> None:
    _forking.acquire()
    for database in list(_open_files):
        database.suspend()
        _suspended.append(database)


def _after_fork() -> None:
    while _suspended:
        _suspended.pop().resume()
    _forking.release()


os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
