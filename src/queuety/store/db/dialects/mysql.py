"""MySQL 8+ and MariaDB 10.6+, through PyMySQL, or mysqlclient if the URL says `+mysqldb`."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from msgspec.structs import astuple
from sqlalchemy import case, func, literal_column, or_, select, text

from queuety.store.db.dialects.base import NEW_COLUMNS, NEW_COLUMNS_SQL, NewRow
from queuety.store.db.dialects.connecting.mysql import MySQLConnections
from queuety.store.db.dialects.pipelines.mysql import MySQLPipeline
from queuety.store.db.dialects.unique_insert import IS_ONE_STOPPING, KEY, TWIN, insert_job, lock_key
from queuety.store.db.pipeline import Result
from queuety.store.db.sql import LIMIT, param
from queuety.store.schema.tables import jobs, unique_keys

if TYPE_CHECKING:
    from queuety.store.db.external.joining import JoinedTransaction
    from queuety.store.db.transaction import Transaction

_LOAD_STATISTICS = text(f"SHOW INDEX FROM {jobs.name} WHERE Seq_in_index = 0")
_STATISTICS_LAST = 5  # seconds
_DATABASE = text("SELECT DATABASE()")
_CHARSET_SETTINGS = ("character_set_client", "character_set_results", "collation_connection")
_WIDEN_CHARSET = (
    f"SET {''.join(f'@queuety_{name} = @@{name}, ' for name in _CHARSET_SETTINGS)}NAMES utf8mb4"
)
_RESTORE_CHARSET = f"SET {', '.join(f'{name} = @queuety_{name}' for name in _CHARSET_SETTINGS)}"
# Remembered, since MariaDB's client library does not see early MySQL 8.0 go back to "utf8".
_three_byte_connections: WeakSet[Any] = WeakSet()
_INSERT_JOBS = (
    f"INSERT INTO {jobs.name} (claim, {NEW_COLUMNS_SQL}) "
    f"VALUES (%s, {', '.join(['%s'] * len(NEW_COLUMNS))})"
)
_HIGHEST_ID = select(func.coalesce(func.max(jobs.c.id), 0))
_MARKED_IDS = (
    select(jobs.c.id)
    .where(jobs.c.id > param("above", jobs.c.id), jobs.c.claim == param("mark", jobs.c.claim))
    .order_by(jobs.c.id)
    .limit(LIMIT)
)

# SELECT INTO takes no locks, as SET would.
_TWIN, _STOPPING = literal_column("@queuety_twin", jobs.c.id.type), text("@queuety_stopping")
_IS_FREE = text(f"{_TWIN} IS NULL AND NOT {_STOPPING}")
_ONE_ROW = select().select_from(text("DUAL"))
_INTO = f"INTO {_TWIN}, {_STOPPING}"
# Both looks ask whether one is stopping, since a cancelled twin may end between them.
_LOOK = select(TWIN, IS_ONE_STOPPING).suffix_with(_INTO)
_LOCK_KEY = lock_key(KEY, _ONE_ROW.where(_TWIN.is_(None)))
_LOOK_AGAIN = select(func.coalesce(_TWIN, TWIN), or_(_STOPPING, IS_ONE_STOPPING)).suffix_with(_INTO)
_INSERT_IF_FREE = insert_job(_ONE_ROW.where(_IS_FREE))
_ASSIGN_IF_FREE = (
    unique_keys.update()
    .where(unique_keys.c.digest == KEY, _IS_FREE)
    .values(job_id=func.last_insert_id())
)
_UNIQUE_OUTCOME = select(case((_IS_FREE, func.last_insert_id())), _TWIN, _STOPPING)


class MySQL(MySQLConnections):
    locks_past_ranges = True
    _database: str | None = None
    _statistics_expire_at = 0.0

    def pipeline_of(self, connection: Any) -> MySQLPipeline:
        return MySQLPipeline(connection, self.explain)

    def is_same_database(self, tx: JoinedTransaction) -> bool:
        theirs = tx.value(_DATABASE)
        if theirs is None or theirs == (self._database or self._url.database):
            return theirs is not None
        # The name may have come from an option, or from an option file.
        self._database = tx.read_on_own_connection(lambda ours: ours.value(_DATABASE))
        return bool(theirs == self._database)

    @contextmanager
    def carrying_any_text(self, connection: Any, run: Callable[[str], object]) -> Iterator[None]:
        """MySQL's "utf8", which Django 4.2 asks for, has no room for an emoji."""
        if getattr(connection, "character_set_name", str)().lower() in ("utf8", "utf8mb3"):
            _three_byte_connections.add(connection)
        if connection not in _three_byte_connections:
            yield
            return
        run(_WIDEN_CHARSET)
        try:
            yield
        except BaseException:
            with suppress(Exception):  # the connection may be lost
                run(_RESTORE_CHARSET)
            raise
        run(_RESTORE_CHARSET)

    def refresh_statistics(self, tx: Transaction) -> None:
        """The server skips from queue to queue only if it believes that they are long.

        It recounts a table that has changed, but goes on planning by the old figures until
        something asks for them.
        """
        if self._statistics_expire_at <= time.monotonic():
            self._statistics_expire_at = time.monotonic() + _STATISTICS_LAST
            tx.send_query(_LOAD_STATISTICS)

    def insert_unique_job(self, tx: Transaction, values: dict[str, Any], wakes: bool) -> Result:
        key = values["key"]
        tx.send(_LOOK, key=key, stopping=values["stopping"])
        tx.send(_LOCK_KEY, key=key)
        tx.send(_LOOK_AGAIN, key=key, stopping=values["stopping"])
        tx.send(_INSERT_IF_FREE, **values)
        tx.send(_ASSIGN_IF_FREE, key=key)
        return tx.send_query(_UNIQUE_OUTCOME)

    def insert_jobs(self, tx: Transaction, rows: Sequence[NewRow]) -> list[int]:
        # The ids need not be consecutive, so the rows are marked and read back.
        # The pipeline joins them into multi-row INSERTs that fit max_allowed_packet.
        above, mark = tx.value(_HIGHEST_ID), secrets.randbits(62)
        marked = [(mark, *astuple(row)) for row in rows]
        tx.run_text(self.compiler.rename(_INSERT_JOBS), marked, many=True)
        return tx.column(_MARKED_IDS, above=above, mark=mark, limit=len(rows))
