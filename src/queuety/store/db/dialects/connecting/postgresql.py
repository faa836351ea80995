"""Connections to PostgreSQL, and what its errors mean."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, Any

from queuety.errors import DatabaseError, DatabaseUnavailable
from queuety.store.db.dialects.base import Contention
from queuety.store.db.dialects.server import ServerDialect
from queuety.support.extras import require

if TYPE_CHECKING:
    import psycopg
else:
    psycopg = require("psycopg", "postgres")

# libpq gives no SQLSTATE for a failure to connect. One in another language passes for an outage.
_MISCONFIGURED = re.compile(
    "authentication failed|no password supplied|does not exist|no such (database|user)|"
    r"pg_hba\.conf|permission denied|not permitted to log in|invalid (\w+ )?value|"
    "certificate|private key|does not support SSL|channel binding|"
    "unsupported startup parameter|unrecognized configuration parameter|invalid command-line|"
    "invalid port number|could not match|(definition of service|service file) .* not found"
)
# SQLSTATE classes of connection, login, resources, operator and system; then read-only, timeouts.
_MAY_PASS = ("08", "28", "40", "53", "57", "58", "55006", "25006", "25P03", "25P04")
# A framework's choice of these is for its own connections.
_OURS_TO_CHOOSE = (
    *("autocommit", "connection_factory", "context", "cursor_factory"),
    *("prepare_threshold", "row_factory"),
)
# So that the connection which only listens notices a network that has gone silent.
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}


class Connection(psycopg.Connection[Any]):
    patience: float | None = None
    begin_commands: tuple[str, ...] = ("BEGIN ISOLATION LEVEL READ COMMITTED",)
    is_pooled = False

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        """psycopg would wait for ever on a network that has gone silent."""
        return super().wait(gen, interval, self.patience if timeout is None else timeout)


class PostgreSQLConnections(ServerDialect):
    polls_per_sleep = 1

    def connect(self) -> Connection:
        patience = self.settings.database_timeout
        given = self._given_options()
        role = given.pop("assume_role", None)
        options: dict[str, Any] = {
            "connect_timeout": math.ceil(patience),
            "application_name": "queuety",
            "client_encoding": "utf8",
            **_KEEPALIVES,
            **given,
        }
        connection = Connection.connect(autocommit=True, **options)
        connection.patience = patience
        try:
            self._configure(connection, role)
        except BaseException:
            connection.close()
            raise
        return connection

    def _given_options(self) -> dict[str, Any]:
        if self.framework_options:
            given = self.framework_options()
            return {name: value for name, value in given.items() if name not in _OURS_TO_CHOOSE}
        # Not at the top, where it would come before our advice on a missing psycopg.
        from queuety.store.db.dialects.connecting.libpq_urls import connect_options

        return connect_options(self.settings.database_url.text)

    def _configure(self, connection: Connection, role: str | None) -> None:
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
        if role:
            settings.append(f"role = {psycopg.sql.quote(role, connection)}")
        server_pid = connection.execute("SELECT pg_backend_pid()").fetchall()[0][0]
        if server_pid == connection.info.backend_pid:
            connection.execute("".join(f"SET {setting};" for setting in settings))
            connection.execute("SET plan_cache_mode = force_generic_plan")
        else:  # The process id differs, so this is a pooler: keep no session state.
            connection.is_pooled, connection.prepare_threshold = True, None
            self.always_begins = bool(role)
            self.polls_per_sleep = ServerDialect.polls_per_sleep
            connection.begin_commands += tuple(f"SET LOCAL {setting}" for setting in settings)

    def socket_of(self, connection: Connection) -> int:
        return connection.fileno()

    def error_class(self, error: Exception) -> type[DatabaseError]:
        state = getattr(error, "sqlstate", None)
        if state in ("40001", "40P01", "55P03"):
            return Contention
        if state:
            return DatabaseUnavailable if state.startswith(_MAY_PASS) else DatabaseError
        is_lost = isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)
        return DatabaseUnavailable if is_lost else DatabaseError

    def is_misconfigured(self, error: Exception) -> bool:
        return bool(_MISCONFIGURED.search(str(error)))

    def reason_of(self, error: Exception) -> str:
        if type(error).__name__ == "_WaitTimeout":
            return f"no answer within database_timeout, {self.settings.database_timeout:g} s"
        return str(error)

    def leaves_doubt(self, error: DatabaseUnavailable) -> bool:
        state = getattr(error.__cause__, "sqlstate", None) or "08"
        return state.startswith(("08", "57P", "58"))  # any other is the server's own refusal
