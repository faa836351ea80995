"""Connections to MySQL and MariaDB, and what their errors mean."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from inspect import signature
from typing import Any, TypeVar

import sqlalchemy
from sqlalchemy import make_url
from sqlalchemy.dialects.mysql import mysqldb, pymysql

from queuety.config.settings import Settings
from queuety.errors import ConfigurationError, DatabaseError, DatabaseUnavailable
from queuety.store.db.dialects.base import Contention
from queuety.store.db.dialects.connecting import mysql_tls
from queuety.store.db.dialects.server import ServerDialect
from queuety.support.extras import require

T = TypeVar("T")

_PACKET_OVERHEAD = 16
_MULTI_STATEMENTS = 1 << 16  # the client flag that lets one round trip carry several
_CONFLICTS = (1020, 1205, 1213)
_FOUND_ROWS, _OFFERS_TLS = 2, 2048  # capability flags
_BAD_LOGIN = (1044, 1045, 1049, 1130, 1698, 1862, 3118, 3159, 4151)
_CLIENT_LACKS = (2007, 2019, 2049, 2054, 2059, 2061)  # a protocol, a character set or a plugin
_NO_HANDSHAKE = (2003, 2026)
# The same two codes stand for a connection that broke, so only the words tell them apart.
_TLS_MISMATCH = re.compile("certificate|private key|SSL is required|unknown ca|cipher", re.I)
_OUT_OF_ROOM = (3, 1021, 1026, 1030, 1040, 1114, 1180, 1203, 1226)
_READ_ONLY_OR_STOPPING = (1047, 1053, 1290, 1317, 1792, 1836)
_CONNECTION_LOST = (0, 1152, *range(1158, 1162), 1927, *range(2000, 2100), 4031)
_UNAVAILABLE = {*_OUT_OF_ROOM, *_READ_ONLY_OR_STOPPING, *_CONNECTION_LOST} - {*_CLIENT_LACKS}
# A framework's choice of these is for its own connections.
_OURS_TO_CHOOSE = ("collation", "conv", "cursorclass", "multi_statements", "use_unicode")
# What a server's defaults or an init_command may have changed, and our statements depend on.
_USUAL_SESSION = (
    "NAMES utf8mb4",
    "sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'",
    "sql_safe_updates = 0",
    "sql_big_selects = 1",
    f"sql_select_limit = {2**64 - 1}",
    "sql_auto_is_null = 0",
    "completion_type = 'NO_CHAIN'",
)


class MySQLConnections(ServerDialect):
    def __init__(self, settings: Settings) -> None:
        try:
            self._url = make_url(settings.database_url.text)
        except ValueError:  # its message may quote part of a password
            raise ConfigurationError(f"{settings.database_url} has a bad host or port") from None
        self._is_mysqlclient = self._url.drivername.endswith("+mysqldb")
        self._driver = require(
            *(("MySQLdb", "mysqlclient") if self._is_mysqlclient else ("pymysql", "mysql"))
        )
        self._open = self._driver.connect
        if not self._is_mysqlclient:
            self._open = mysql_tls.reusing_tls_context(self._driver.connections.Connection)
        flavour: Any = mysqldb if self._is_mysqlclient else pymysql
        sql: sqlalchemy.Dialect = flavour.dialect(paramstyle="pyformat", dbapi=self._driver)
        super().__init__(settings, sql, self._driver.Error)

    def connect(self) -> Any:
        patience = math.ceil(self.settings.database_timeout)
        timeouts = dict.fromkeys(("connect_timeout", "read_timeout", "write_timeout"), patience)
        try:
            given = self._given_options()
            requires_tls = mysql_tls.requires_tls(given)
            ours = {"charset": "utf8mb4", "autocommit": True}
            flags = {"client_flag": given.get("client_flag", 0) | _FOUND_ROWS | _MULTI_STATEMENTS}
            connection = self._open(**{**timeouts, **given, **ours, **flags})
        except (TypeError, ValueError, OSError, NotImplementedError) as error:
            raise DatabaseError(f"{self.settings.database_url}: bad option: {error}") from None
        try:
            # MariaDB's client library, and PyMySQL before 1.2, would go on in plain text.
            if requires_tls and not connection.server_capabilities & _OFFERS_TLS:
                raise self._driver.OperationalError(2026, "SSL is required, but not offered")
            self._configure(connection)
        except BaseException:
            with suppress(self._driver.Error):
                connection.close()
            raise
        return connection

    def _given_options(self) -> dict[str, Any]:
        if self.framework_options:
            return self._suited(self.framework_options())
        query = self._url.query
        others = self._url.difference_update_query(list(filter(mysql_tls.is_tls_option, query)))
        tls = mysql_tls.driver_options(query, for_mysqlclient=self._is_mysqlclient)
        options = {**self.compiler.dialect.create_connect_args(others)[1], **tls}
        # PyMySQL sends a password in Latin-1, and fails on one with any other letter.
        if not self._is_mysqlclient and re.search(r"[^\0-\xff]", self._url.password or ""):
            options["password"] = str(self._url.password).encode()
        return options

    def _suited(self, given: dict[str, Any]) -> dict[str, Any]:
        if not self._is_mysqlclient:
            # They may be for Oracle's connector. One about TLS is kept, to be refused by name.
            known = signature(self._driver.connections.Connection).parameters
            given = {name: given[name] for name in given if name in known or "ssl" in name}
        return {name: value for name, value in given.items() if name not in _OURS_TO_CHOOSE}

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
            *_USUAL_SESSION,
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
        cursor.execute(f"SET {', '.join(settings)}")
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
        code = error_code(error)
        if code in _CONFLICTS:
            return Contention
        is_garbled = isinstance(error, self._driver.InternalError) and isinstance(code, str)
        return DatabaseUnavailable if is_garbled or code in _UNAVAILABLE else DatabaseError

    def reason_of(self, error: Exception) -> str:
        if isinstance(error, UnicodeEncodeError) and error.encoding != "utf-8":
            missing = error.object[error.start]
            return f"the connection's character set has no {missing!r}: use charset=utf8mb4"
        match error.args:
            case (1043, str(message)):  # as PyMySQL before 1.2 gets from MySQL
                return f"{message} (error 1043), as when a server without TLS is asked for it"
            case (int(code), str(message)):
                return f"{message or 'the connection is closed'} (error {code})"
        return str(error)

    def is_misconfigured(self, error: Exception) -> bool:
        code = error_code(error)
        is_mismatch = code in _NO_HANDSHAKE and bool(_TLS_MISMATCH.search(str(error)))
        return is_mismatch or code in _BAD_LOGIN


def error_code(error: BaseException | None) -> object:
    return error.args[0] if error and error.args else None
