"""PostgreSQL 14+, through psycopg 3."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec
from sqlalchemy import (
    ColumnElement,
    Insert,
    Select,
    Text,
    bindparam,
    cast,
    func,
    literal_column,
    select,
    text,
    true,
)
from sqlalchemy.dialects.postgresql.psycopg import dialect

from queuety.config.settings import Settings
from queuety.store.db.dialects.base import (
    INSERT_READY,
    NEW_COLUMNS,
    NEW_COLUMNS_SQL,
    NewRow,
)
from queuety.store.db.dialects.connecting.postgresql import Connection, PostgreSQLConnections
from queuety.store.db.dialects.pipelines.postgresql import PostgreSQLPipeline
from queuety.store.db.dialects.unique_insert import IS_ONE_STOPPING, KEY, TWIN, insert_job, lock_key
from queuety.store.db.pipeline import Result
from queuety.store.schema.tables import job_tags, jobs, unique_keys
from queuety.support.extras import require

if TYPE_CHECKING:
    import psycopg

    from queuety.store.db.external.joining import JoinedTransaction
    from queuety.store.db.transaction import Transaction
else:
    psycopg = require("psycopg", "postgres")

_CHANNEL = "queuety_wake"
_NOTIFY_CALL = func.pg_notify(text(f"'{_CHANNEL}'"), bindparam("woken", type_=Text))
_NOTIFY = select(_NOTIFY_CALL)
_INSERT_READY = INSERT_READY.returning(jobs.c.id)
_INSERT_READY_AND_NOTIFY = INSERT_READY.returning(jobs.c.id, _NOTIFY_CALL)
_JOBS_TABLE = text(
    f"SELECT concat(current_database(), '/', CAST(to_regclass('{jobs.name}') AS oid))"
)

_SQL = dialect()  # type: ignore[no-untyped-call]
_FIELDS = ", ".join(
    f"CAST(job ->> {number} AS {jobs.c[name].type.compile(_SQL)})"
    for number, name in enumerate(NEW_COLUMNS)
)
_INSERT_JOBS = text(
    f"INSERT INTO {jobs.name} ({NEW_COLUMNS_SQL}) SELECT {_FIELDS} "
    "FROM jsonb_array_elements(CAST(CAST(:rows AS text) AS jsonb)) AS job RETURNING id"
)
_INSERT_TAGS = text(
    f"INSERT INTO {job_tags.name} (tag, job_id) "
    "SELECT key, unnest(CAST(value AS bigint[])) "
    "FROM json_each_text(CAST(CAST(:tags AS text) AS json))"
)


@cache
def _from_json(insert: Insert, keys: tuple[str, ...]) -> Insert:
    """The same INSERT, taking its rows from a JSON array of arrays."""
    values = (
        cast(literal_column(f"item ->> {number}"), insert.table.c[key].type)
        for number, key in enumerate(keys)
    )
    items = text("jsonb_array_elements(CAST(CAST(:rows AS text) AS jsonb)) AS item")
    return insert.from_select(keys, select(*values).select_from(items))


# A setting that lasts for the transaction tells the second statement what the first has locked.
_LOCKED_KEY = text("'queuety.locked_key'")
_LOCK_KEY = lock_key(func.set_config(_LOCKED_KEY, KEY, true()), select().where(TWIN.is_(None)))


def _insert_unique(*calls: ColumnElement[Any]) -> Select[Any]:
    found = select(TWIN.label("twin"), IS_ONE_STOPPING.label("is_one_stopping")).cte("found")
    is_locked = func.current_setting(_LOCKED_KEY, true()) == KEY
    is_free = select().where(is_locked, found.c.twin.is_(None), ~found.c.is_one_stopping)
    job = insert_job(is_free).returning(jobs.c.id, *calls).cte("job")
    assign = unique_keys.update().where(unique_keys.c.digest == KEY).values(job_id=job.c.id)
    assigned = assign.returning(unique_keys.c.job_id).cte("assigned")
    return select(select(assigned).scalar_subquery(), found)


_INSERT_UNIQUE = _insert_unique()
_INSERT_UNIQUE_AND_NOTIFY = _insert_unique(_NOTIFY_CALL)


class PostgreSQL(PostgreSQLConnections):
    keeps_dead_rows = True
    has_writable_ctes = True

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, _SQL, psycopg.Error)
        self.listen = lambda: _Notifications(self)
        self._jobs_table = ""

    def pipeline_of(self, connection: Connection) -> PostgreSQLPipeline:
        return PostgreSQLPipeline(connection, self.explain)

    def is_same_database(self, tx: JoinedTransaction) -> bool:
        """Compares the tables, since another search_path would lead to another queue."""
        theirs = tx.value(_JOBS_TABLE)
        if theirs != self._jobs_table:
            self._jobs_table = tx.read_on_own_connection(lambda ours: ours.value(_JOBS_TABLE))
        return bool(theirs == self._jobs_table)

    def insert_jobs(self, tx: Transaction, rows: Sequence[NewRow]) -> list[int]:
        # One JSON document is one round trip, and far quicker to send than a parameter per value.
        return sorted(tx.column(_INSERT_JOBS, rows=msgspec.json.encode(rows).decode()))

    def insert_rows(self, tx: Transaction, insert: Insert, rows: Sequence[dict[str, Any]]) -> None:
        if rows:
            document = msgspec.json.encode([list(row.values()) for row in rows]).decode()
            tx.send(_from_json(insert, tuple(rows[0])), rows=document)

    def insert_tags(self, tx: Transaction, ids_by_tag: dict[str, list[int]]) -> None:
        arrays = {tag: f"{{{','.join(map(str, ids))}}}" for tag, ids in ids_by_tag.items()}
        tx.send(_INSERT_TAGS, tags=msgspec.json.encode(arrays).decode())

    def insert_ready_job(self, tx: Transaction, values: dict[str, Any]) -> int:
        if self.is_wake_due(tx, values["queue"]):
            return int(tx.value(_INSERT_READY_AND_NOTIFY, woken=values["queue"], **values))
        return int(tx.value(_INSERT_READY, **values))

    def insert_unique_job(self, tx: Transaction, values: dict[str, Any], wakes: bool) -> Result:
        tx.send(_LOCK_KEY, key=values["key"])
        insert = _INSERT_UNIQUE_AND_NOTIFY if wakes else _INSERT_UNIQUE
        return tx.send_query(insert, woken=values["queue"], **values)

    def wake_before_commit(self, tx: Transaction) -> None:
        for queue in tx.woken:
            if self.is_wake_due(tx, queue):
                tx.send(_NOTIFY, woken=queue)


class _Notifications:
    def __init__(self, database: PostgreSQL) -> None:
        self._database = database
        with database.explaining(psycopg.Error):
            self._connection = database.connect()
            if not self._connection.is_pooled:  # LISTEN does not pass a pooler
                self._connection.execute(database.compiler.rename(f'LISTEN "{_CHANNEL}"'))

    def wait(self, timeout: float) -> set[str]:
        with self._database.explaining(psycopg.Error):
            heard = self._connection.notifies(timeout=timeout, stop_after=1)
            return {notification.payload for notification in heard}

    def close(self) -> None:
        self._connection.close()
