"""MySQL 8+ and MariaDB 10.6+, through PyMySQL, or mysqlclient if the URL says `+mysqldb`."""

from __future__ import annotations

import math
import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

import sqlalchemy
from msgspec.structs import astuple
from sqlalchemy import func, make_url, select, text
from sqlalchemy.dialects.mysql import mysqldb, pymysql
from sqlalchemy.schema import CreateIndex, CreateTable

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.extras import require
from queuety.settings import Settings
from queuety.store.dialects.base import NEW_COLUMNS, Contention, NewRow
from queuety.store.dialects.server import ServerDialect
from queuety.store.sql import LIMIT, param
from queuety.store.tables import jobs

if TYPE_CHECKING:
    from queuety.store.transaction import Transaction

T = TypeVar("T")

_PACKET_OVERHEAD = 16
_DUPLICATE_INDEX = 1061
_CONFLICTS = (1020, 1205, 1213)
_BAD_LOGIN = (1044, 1045, 1049, 1698)
_OUT_OF_ROOM = (3, 1021, 1026, 1030, 1040, 1114, 1180, 1203, 1226)
_READ_ONLY_OR_STOPPING = (1047, 1053, 1290, 1317, 1792, 1836)
_CONNECTION_LOST = (0, 1152, *range(1158, 1162), 1927, *range(2000, 2100), 4031)
_UNAVAILABLE = {*_OUT_OF_ROOM, *_READ_ONLY_OR_STOPPING, *_CONNECTION_LOST}

_HAS_TABLE = text(
    "SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = :name"
)
_DATABASE = text("SELECT DATABASE()")
_SCHEMA_LOCK = text("SELECT GET_LOCK(CONCAT('queuety_', CRC32(DATABASE())), 1)")
_SCHEMA_UNLOCK = "DO RELEASE_ALL_LOCKS()"
_INSERT_JOBS = (
    f"INSERT INTO {jobs.name} (claim, {', '.join(NEW_COLUMNS)}) "
    f"VALUES (%s, {', '.join(['%s'] * len(NEW_COLUMNS))})"
)
_HIGHEST_ID = select(func.coalesce(func.max(jobs.c.id), 0))
_MARKED_IDS = (
    select(jobs.c.id)
    .where(jobs.c.id > param("above", jobs.c.id), jobs.c.claim == param("mark", jobs.c.claim))
    .order_by(jobs.c.id)
    .limit(LIMIT)
)


class MySQL(ServerDialect):
    def __init__(self, settings: Settings) -> None:
        self._url = make_url(settings.database_url.text)
        wants_mysqlclient = self._url.drivername.endswith("+mysqldb")
        self._driver = require(
            *(("MySQLdb", "mysqlclient") if wants_mysqlclient else ("pymysql", "mysql"))
        )
        flavour: Any = mysqldb if wants_mysqlclient else pymysql
        sql: sqlalchemy.Dialect = flavour.dialect(paramstyle="pyformat", dbapi=self._driver)
        super().__init__(settings, sql, self._driver.Error)

    def connect(self) -> Any:
        patience = math.ceil(self.settings.database_timeout)
        timeouts = dict.fromkeys(("connect_timeout", "read_timeout", "write_timeout"), patience)
        try:
            given = self.compiler.dialect.create_connect_args(self._url)[1]
            connection = self._driver.connect(
                **{**timeouts, **given, "charset": "utf8mb4", "autocommit": True}
            )
        except (TypeError, ValueError, OSError) as error:
            raise DatabaseError(f"{self.settings.database_url}: bad option: {error}") from None
        try:
            self._configure(connection)
        except BaseException:
            with suppress(self._driver.Error):
                connection.close()
            raise
        return connection

    def _configure(self, connection: Any) -> None:
        cursor = connection.cursor()
        cursor.execute("SELECT VERSION(), @@max_allowed_packet")
        version, most_bytes = cursor.fetchone()
        is_mariadb = "MariaDB" in version
        numbers = tuple(map(int, re.findall(r"\d+", version)[:3]))
        if numbers < ((10, 6) if is_mariadb else (8, 0, 17)):
            raise DatabaseError(
                f"{self.settings.database_url} is version {version}: "
                "MySQL 8.0.17 or MariaDB 10.6, or later, is needed"
            )
        settings = [
            "sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'",
            f"innodb_lock_wait_timeout = {max(1, int(self.settings.database_timeout * 0.45))}",
        ]
        # A frozen worker must not keep its row locks. MySQL can only limit all idle time.
        idle = math.ceil(self.frozen_after)
        if is_mariadb:
            settings += [f"idle_transaction_timeout = {idle}"]
            settings += ["in_predicate_conversion_threshold = 0"]
        else:
            settings += [f"wait_timeout = {idle}"]
            self.longest_idle = min(self.longest_idle, idle * 0.8)
        cursor.execute(f"SET SESSION {', '.join(settings)}")
        cursor.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
        connection.query = partial(self._query_if_it_fits, connection.query, most_bytes)

    def _query_if_it_fits(self, query: Callable[[Any], T], most_bytes: int, sql: str | bytes) -> T:
        """The server hangs up on a larger one, which would pass for an outage that never ends."""
        size = len(sql) if sql.isascii() or not isinstance(sql, str) else len(sql.encode())
        if size + _PACKET_OVERHEAD > most_bytes:
            raise self._driver.DataError(
                f"a statement of {size:,} bytes is more than "
                f"the server's max_allowed_packet, {most_bytes:,}"
            )
        return query(sql)

    def socket_of(self, connection: Any) -> int:
        return int(getattr(connection, "_sock", connection).fileno())

    def error_class(self, error: Exception) -> type[DatabaseError]:
        code = _code(error)
        if code in _CONFLICTS:
            return Contention
        is_garbled = isinstance(error, self._driver.InternalError) and isinstance(code, str)
        return DatabaseUnavailable if is_garbled or code in _UNAVAILABLE else DatabaseError

    def reason_of(self, error: Exception) -> str:
        match error.args:
            case (int(code), str(message)):
                return f"{message or 'the connection is closed'} (error {code})"
        return str(error)

    def is_bad_login(self, error: Exception) -> bool:
        return _code(error) in _BAD_LOGIN

    def has_table(self, tx: Transaction, name: str) -> bool:
        return bool(tx.rows(_HAS_TABLE, name=name))

    def is_same_database(self, tx: Transaction) -> bool:
        return bool(tx.value(_DATABASE) == self._url.database)

    def insert_jobs(self, tx: Transaction, rows: Sequence[NewRow]) -> list[int]:
        # The ids need not be consecutive, so the rows are marked and read back.
        # The driver joins them into multi-row INSERTs that fit max_allowed_packet.
        above, mark = tx.value(_HIGHEST_ID), secrets.randbits(62)
        marked = [(mark, *astuple(row)) for row in rows]
        tx.run_text(self.compiler.rename(_INSERT_JOBS), marked, many=True)
        return tx.column(_MARKED_IDS, above=above, mark=mark, limit=len(rows))

    def create_table(self, ddl: CreateTable) -> str:
        return (
            f"{super().create_table(ddl)} ENGINE=InnoDB CHARSET=utf8mb4 COLLATE={self._collation}"
        )

    @cached_property
    def _collation(self) -> str:
        """One that tells case, accents and trailing spaces apart."""
        with self.reading() as cursor:
            is_mariadb = "MariaDB" in cursor.connection.get_server_info()
        return "utf8mb4_nopad_bin" if is_mariadb else "utf8mb4_0900_bin"

    def create_index(self, ddl: CreateIndex) -> str:
        return super().create_index(CreateIndex(ddl.element))  # MySQL has no IF NOT EXISTS here

    def run_ddl(self, tx: Transaction, statement: str) -> None:
        try:
            tx.run_text(statement)
        except DatabaseError as error:
            if _code(error.__cause__) != _DUPLICATE_INDEX:
                raise

    @contextmanager
    def schema_lock(self, tx: Transaction) -> Iterator[None]:
        if not tx.value(_SCHEMA_LOCK):
            raise Contention(f"{self.settings.database_url}: another process is migrating")
        try:
            yield
        finally:
            tx.run_text(_SCHEMA_UNLOCK)


def _code(error: BaseException | None) -> object:
    return error.args[0] if error and error.args else None
