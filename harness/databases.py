"""Plain driver connections, and databases that last for one `with` block."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import psycopg
import pymysql

SCHEME_ALIASES = {"postgres": "postgresql", "mariadb": "mysql", "": "sqlite"}
DRIVER_ERRORS = (sqlite3.Error, psycopg.Error, pymysql.Error)


def dialect_of(url: str) -> str:
    """`sqlite`, `postgresql` or `mysql`, however the URL spells it."""
    scheme = urlsplit(url).scheme.partition("+")[0]
    return SCHEME_ALIASES.get(scheme, scheme)


def with_address(url: str, host: str, port: int) -> str:
    parts = urlsplit(url)
    login, at, _ = parts.netloc.rpartition("@")
    return parts._replace(netloc=f"{login}{at}{host}:{port}").geturl()


def connect(url: str) -> Any:
    """A `sqlite3`, psycopg or PyMySQL connection, with the driver's usual transactions."""
    parts = urlsplit(url)
    match dialect_of(url):
        case "sqlite":
            return sqlite3.connect(url.split(":///", 1)[-1], timeout=30)
        case "postgresql":
            return psycopg.connect(parts._replace(scheme="postgresql").geturl())
        case "mysql":
            return pymysql.connect(
                host=parts.hostname,
                port=parts.port or 3306,
                user=unquote(parts.username or ""),
                password=unquote(parts.password or ""),
                database=unquote(parts.path.lstrip("/")) or None,
                ssl_disabled="ssl_disabled" in parse_qs(parts.query),
            )
        case other:
            raise ValueError(f"expected a sqlite, postgresql or mysql URL, not {other}")


def run_sql(url: str, *statements: str) -> list[Any]:
    """Run and commit the statements, and give the rows of the last."""
    with closing(connect(url)) as connection:
        cursor = connection.cursor()
        for statement in statements:
            cursor.execute(statement)
        rows = list(cursor.fetchall()) if cursor.description else []
        connection.commit()
    return rows


def accepts_connections(url: str) -> bool:
    try:
        connect(url).close()
    except (psycopg.OperationalError, pymysql.OperationalError):
        return False
    return True


@contextmanager
def scratch_database(server_url: str) -> Iterator[str]:
    """Yield the URL of a new database, then drop it, whoever is still connected."""
    dialect = dialect_of(server_url)
    if dialect not in ("postgresql", "mysql"):
        raise ValueError(f"expected a postgresql or mysql URL, not {dialect}")
    name = f"scratch_{uuid.uuid4().hex}"
    with _admin_cursor(server_url) as cursor:
        cursor.execute(f"CREATE DATABASE {name}")
    url = urlsplit(server_url)._replace(scheme=dialect, path=f"/{name}").geturl()
    try:
        yield url
    finally:
        # A new connection, because the server may have been restarted meanwhile.
        with _admin_cursor(server_url) as cursor:
            if dialect == "postgresql":
                cursor.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
            else:
                disconnect_others(cursor, url)  # DROP would wait for their metadata locks.
                cursor.execute(f"DROP DATABASE IF EXISTS {name}")


@contextmanager
def _admin_cursor(server_url: str) -> Iterator[Any]:
    with closing(connect(server_url)) as connection:
        if dialect_of(server_url) == "postgresql":
            connection.autocommit = True  # It will not create or drop a database in a transaction.
        yield connection.cursor()


def disconnect_others(cursor: Any, url: str) -> int:
    """Tell every other session in that database to end, and say how many there were."""
    database = urlsplit(url).path.lstrip("/")
    if dialect_of(url) == "postgresql":
        cursor.execute("SELECT pg_stat_clear_snapshot()")
        others = "pg_stat_activity WHERE datname = %s AND pid <> pg_backend_pid()"
        cursor.execute(f"SELECT pg_terminate_backend(pid) FROM {others}", (database,))
        return len(cursor.fetchall())
    others = "information_schema.processlist WHERE db = %s AND id <> CONNECTION_ID()"
    cursor.execute(f"SELECT id FROM {others}", (database,))
    clients = cursor.fetchall()
    for (client_id,) in clients:
        with suppress(pymysql.MySQLError):  # It may have left by itself.
            cursor.execute(f"KILL {client_id}")
    return len(clients)
