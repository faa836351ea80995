"""PostgreSQL 14+, through psycopg 3."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import msgspec
from sqlalchemy import Text, bindparam, func, select, text
from sqlalchemy.dialects.postgresql.psycopg import dialect

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.extras import require
from queuety.settings import Settings
from queuety.store.dialects.base import INSERT_READY, NEW_COLUMNS, Contention, NewRow
from queuety.store.dialects.server import ServerDialect
from queuety.store.tables import gates, jobs, permits

if TYPE_CHECKING:
    import psycopg

    from queuety.store.callers import JoinedTransaction
    from queuety.store.transaction import Transaction
else:
    psycopg = require("psycopg", "postgres")

_CHANNEL = "queuety_wake"
_NOTIFY_CALL = func.pg_notify(text(f"'{_CHANNEL}'"), bindparam("woken", type_=Text))
_NOTIFY = select(_NOTIFY_CALL)
_INSERT_READY = INSERT_READY.returning(jobs.c.id)
_INSERT_READY_AND_NOTIFY = INSERT_READY.returning(jobs.c.id, _NOTIFY_CALL)
_HAS_TABLE = text(
    "SELECT 1 FROM pg_tables WHERE tablename = :name AND schemaname = ANY(current_schemas(false))"
)
_JOBS_TABLE = text(
    f"SELECT concat(current_database(), '/', CAST(to_regclass('{jobs.name}') AS oid))"
)
_SCHEMA_LOCK = text("SELECT pg_advisory_xact_lock(hashtext('queuety_schema'))")

# libpq gives no SQLSTATE for a failure to connect. One in another language passes for an outage.
_BAD_LOGIN = re.compile(
    "authentication failed|no password supplied|does not exist|no such (database|user)|"
    r"pg_hba\.conf|permission denied for database|not permitted to log in|invalid \w+ value"
)
# So that the connection which only listens notices a network that has gone silent.
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}

_SQL = dialect()  # type: ignore[no-untyped-call]
_FIELDS = ", ".join(
    f"CAST(job ->> {number} AS {jobs.c[name].type.compile(_SQL)})"
    for number, name in enumerate(NEW_COLUMNS)
)
_INSERT_JOBS = text(
    f"INSERT INTO {jobs.name} ({', '.join(NEW_COLUMNS)}) SELECT {_FIELDS} "
    "FROM jsonb_array_elements(CAST(CAST(:rows AS text) AS jsonb)) AS job RETURNING id"
)


class _Connection(psycopg.Connection[Any]):
    patience: float | None = None
    begin_command = "BEGIN"

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        """psycopg would wait for ever on a network that has gone silent."""
        return super().wait(gen, interval, self.patience if timeout is None else timeout)


class PostgreSQL(ServerDialect):
    polls_per_sleep = 1

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, _SQL, psycopg.Error)
        self.listen = lambda: _Notifications(self)
        self._jobs_table = ""

    def connect(self) -> _Connection:
        patience = self.settings.database_timeout
        url = "postgresql://" + self.settings.database_url.text.partition("://")[2]
        try:
            given = psycopg.conninfo.conninfo_to_dict(url)
        except psycopg.ProgrammingError:  # its message quotes the URL, password and all
            raise DatabaseError(f"{self.settings.database_url} is not a valid libpq URL") from None
        options: dict[str, Any] = {
            "connect_timeout": math.ceil(patience),
            "application_name": "queuety",
            "client_encoding": "utf8",
            **_KEEPALIVES,
            **given,
        }
        connection = _Connection.connect(autocommit=True, **options)
        connection.patience = patience
        self._configure(connection)
        return connection

    def _configure(self, connection: _Connection) -> None:
        settings = [
            # Each statement has one good plan. A queue's statistics are always out of date.
            "enable_seqscan = off",
            "enable_bitmapscan = off",
            "enable_sort = off",
            "jit = off",
            # A frozen worker must not keep its row locks.
            f"idle_in_transaction_session_timeout = {math.ceil(self.frozen_after * 1000)}",
            f"lock_timeout = {math.ceil(min(self.settings.database_timeout, 86400) * 450)}",
        ]
        connection.begin_command = "BEGIN ISOLATION LEVEL READ COMMITTED"
        server_pid = connection.execute("SELECT pg_backend_pid()").fetchall()[0][0]
        if server_pid == connection.info.backend_pid:
            connection.execute("".join(f"SET {setting};" for setting in settings))
            connection.execute("SET plan_cache_mode = force_generic_plan")
        else:  # A pooler made up our process id. Nothing may outlast a transaction.
            connection.prepare_threshold = None
            self.polls_per_sleep = ServerDialect.polls_per_sleep
            connection.begin_command += "".join(f"; SET LOCAL {setting}" for setting in settings)

    def socket_of(self, connection: _Connection) -> int:
        return connection.fileno()

    def begin(self, connection: _Connection, cursor: Any) -> None:
        cursor.execute(connection.begin_command, prepare=False)

    def error_class(self, error: Exception) -> type[DatabaseError]:
        state = getattr(error, "sqlstate", None)
        if state in ("40001", "40P01", "55P03"):
            return Contention
        if state and state.startswith("54"):  # too large, however long we wait
            return DatabaseError
        if isinstance(error, psycopg.OperationalError | psycopg.InterfaceError):
            return DatabaseUnavailable
        demoted_or_hung_up = state in ("25006", "25P03")
        return DatabaseUnavailable if demoted_or_hung_up else DatabaseError

    def is_bad_login(self, error: Exception) -> bool:
        return bool(_BAD_LOGIN.search(str(error)))

    def reason_of(self, error: Exception) -> str:
        if type(error).__name__ == "_WaitTimeout":
            return f"no answer within database_timeout, {self.settings.database_timeout:g} s"
        return str(error)

    def leaves_doubt(self, error: DatabaseUnavailable) -> bool:
        state = getattr(error.__cause__, "sqlstate", None) or "08"
        return state.startswith(("08", "57P", "58"))  # any other is the server's own refusal

    def has_table(self, tx: Transaction, name: str) -> bool:
        return bool(tx.rows(_HAS_TABLE, name=name.lower()))

    def is_same_database(self, tx: JoinedTransaction) -> bool:
        """Compares the tables, since another search_path would lead to another queue."""
        theirs = tx.value(_JOBS_TABLE)
        if theirs != self._jobs_table:
            self._jobs_table = tx.read_aside(lambda ours: ours.value(_JOBS_TABLE))
        return bool(theirs == self._jobs_table)

    def insert_jobs(self, tx: Transaction, rows: Sequence[NewRow]) -> list[int]:
        # One JSON document is one round trip, and far quicker to send than a parameter per value.
        return sorted(tx.column(_INSERT_JOBS, rows=msgspec.json.encode(rows).decode()))

    def insert_ready_job(self, tx: Transaction, values: dict[str, Any]) -> int:
        if self.is_wake_due(tx, values["queue"]):
            return int(tx.value(_INSERT_READY_AND_NOTIFY, woken=values["queue"], **values))
        return int(tx.value(_INSERT_READY, **values))

    def wake_before_commit(self, tx: Transaction) -> None:
        for queue in tx.woken:
            if self.is_wake_due(tx, queue):
                tx.run(_NOTIFY, woken=queue)

    def table_tuning(self) -> list[str]:
        # Dead rows slow claims, and the default waits until they are a fifth of the table.
        return [
            f"ALTER TABLE {table.name} SET (autovacuum_vacuum_scale_factor = 0, "
            "autovacuum_vacuum_threshold = 20000, autovacuum_vacuum_cost_delay = 1)"
            for table in (jobs, gates, permits)
        ]

    @contextmanager
    def schema_lock(self, tx: Transaction) -> Iterator[None]:
        tx.run(_SCHEMA_LOCK)
        yield


class _Notifications:
    def __init__(self, database: PostgreSQL) -> None:
        self._database = database
        with database.explaining(psycopg.Error):
            self._connection = database.connect()
            if self._connection.prepare_threshold is not None:  # LISTEN does not pass a pooler
                self._connection.execute(database.compiler.rename(f'LISTEN "{_CHANNEL}"'))

    def wait(self, timeout: float) -> set[str]:
        with self._database.explaining(psycopg.Error):
            heard = self._connection.notifies(timeout=timeout, stop_after=1)
            return {notification.payload for notification in heard}

    def close(self) -> None:
        self._connection.close()
