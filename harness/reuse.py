"""A migrated database that one test after another uses, since creating the tables is slow."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from harness.databases import connect, dialect_of, disconnect_others, scratch_database
from harness.waiting import wait_until
from queuety import Queuety

_POSTGRES_CATALOG = [
    "SELECT oid, nspname FROM pg_namespace",
    "SELECT oid, relname, reloptions FROM pg_class WHERE relnamespace = 'public'::regnamespace",
    "SELECT attrelid, attname, atttypid, atttypmod, attnotnull, atthasdef FROM pg_attribute"
    " JOIN pg_class ON attrelid = oid WHERE relnamespace = 'public'::regnamespace",
    "SELECT oid FROM pg_constraint WHERE connamespace = 'public'::regnamespace",
    "SELECT oid FROM pg_proc WHERE pronamespace = 'public'::regnamespace",
    "SELECT indexrelid FROM pg_index WHERE NOT indisvalid",
    "SELECT oid FROM pg_trigger",
    "SELECT setconfig FROM pg_db_role_setting JOIN pg_database ON setdatabase = oid"
    " WHERE datname = current_database()",
]


class ReusedDatabase:
    """Each loan is of a database as `migrate` leaves it: no jobs, and ids that start at 1.

    A borrower may do anything. If emptying the tables does not undo it, the database is replaced.
    """

    def __init__(self, server_url: str) -> None:
        self._server_url = server_url
        self._is_postgres = dialect_of(server_url) == "postgresql"
        self._database = ExitStack()
        self._url: str | None = None

    @contextmanager
    def lend(self) -> Iterator[str]:
        url, self._url = self._url or self._create(), None
        try:
            yield url
        finally:
            if self._reset(url):
                self._url = url

    def close(self) -> None:
        self._database.close()

    def _create(self) -> str:
        self._database.close()
        url = self._database.enter_context(scratch_database(self._server_url))
        with Queuety(url) as app:
            app.migrate()
        with self._cursor(url) as cursor:
            self._fresh_tables = self._tables(cursor)
            # These record the migrations, so they are compared instead of emptied.
            self._filled = [name for name in self._fresh_tables if _has_rows(cursor, name)]
            self._fresh = self._describe(cursor)
        return url

    def _reset(self, url: str) -> bool:
        """Empty the tables, and say whether the database is now as good as new."""
        with self._cursor(url) as cursor:
            # A session that is still ending must not commit into a table that has been passed.
            wait_until(lambda: not disconnect_others(cursor, url))
            if self._tables(cursor) != self._fresh_tables:
                return False
            for name in self._fresh_tables:
                if name not in self._filled and self._was_written(cursor, name):
                    cursor.execute(f"TRUNCATE {name}" + " RESTART IDENTITY" * self._is_postgres)
            return self._describe(cursor) == self._fresh

    def _tables(self, cursor: Any) -> list[str]:
        on_postgres = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        return [
            name for (name,) in _rows(cursor, on_postgres if self._is_postgres else "SHOW TABLES")
        ]

    def _was_written(self, cursor: Any, table: str) -> bool:
        """Rows that were deleted or rolled back count too, since they have used up ids."""
        if self._is_postgres:
            return bool(_rows(cursor, f"SELECT pg_relation_size('{table}')")[0][0])
        return _has_rows(cursor, table) or "AUTO_INCREMENT=" in _definition(cursor, table)

    def _describe(self, cursor: Any) -> list[Any]:
        queries = [f"SELECT * FROM {name}" for name in self._filled]
        if self._is_postgres:
            queries += [*_POSTGRES_CATALOG, "SELECT sequencename, last_value FROM pg_sequences"]
        else:
            queries += ["SHOW TRIGGERS", *(f"SHOW CREATE TABLE {n}" for n in self._fresh_tables)]
        return [_rows(cursor, query) for query in queries]

    @contextmanager
    def _cursor(self, url: str) -> Iterator[Any]:
        with closing(connect(url)) as connection:
            yield connection.cursor()
            connection.commit()


def _rows(cursor: Any, query: str) -> list[Any]:
    cursor.execute(query)
    return sorted(cursor.fetchall(), key=repr)


def _has_rows(cursor: Any, table: str) -> bool:
    return bool(_rows(cursor, f"SELECT 1 FROM {table} LIMIT 1"))


def _definition(cursor: Any, table: str) -> str:
    return str(_rows(cursor, f"SHOW CREATE TABLE {table}")[0][1])
