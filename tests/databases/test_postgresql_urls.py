"""URLs as libpq, SQLAlchemy and asyncpg write them."""

import socket
from urllib.parse import urlsplit

import pytest
from sqlalchemy import make_url

from harness.databases import run_sql
from queuety import DatabaseError, DatabaseUnavailable, Queuety
from tests.store.store_jobs import Echo

pytestmark = pytest.mark.databases("postgresql")


@pytest.mark.parametrize(
    "template",
    [
        "postgresql://{login}@{dead},{live}{path}?target_session_attrs=read-write",
        "postgresql://{login}@{live},{dead}{path}",
        "postgresql+psycopg://{login}@{path}?host={dead}&host={live}",
        "postgresql+psycopg://{login}@{path}?host={live}&host={dead}",
        "postgresql+psycopg://{login}@{path}?host={live}",
        "postgresql://{login}@{path}?host={host},{host}&port={port}",
        "postgresql+asyncpg://{login}@{live}{path}?ssl=prefer&prepared_statement_cache_size=0",
        "postgresql+asyncpg://{login}@{live}{path}?ssl=false&prepared_statement_cache_size=500",
    ],
)
def test_a_url_that_works_elsewhere(app, database_url, dead_address, diary, template):
    parts = urlsplit(database_url)
    login, _, live = parts.netloc.rpartition("@")
    url = template.format(
        login=login,
        live=live,
        dead=dead_address,
        path=parts.path,
        host=parts.hostname,
        port=parts.port or 5432,
    )

    with Queuety(url) as other:
        job = other.dispatch(Echo("there"))
        other.flush()

    assert app.job(job.id).result == "there"


def test_connect_timeout_passes_over_a_host_that_is_silent(app, database_url):
    parts = urlsplit(database_url)
    login, _, live = parts.netloc.rpartition("@")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hosts = f"127.0.0.1:{silent.getsockname()[1]},{live}"
        url = f"postgresql://{login}@{hosts}{parts.path}?connect_timeout=2"
        with Queuety(url, database_timeout=3600) as other:
            job = other.dispatch(Echo("there"))

    assert app.job(job.id).status == "pending"


@pytest.mark.parametrize("writer", ["SQLAlchemy", "libpq"])
def test_options_choose_a_schema(database_url, writer):
    run_sql(database_url, "CREATE SCHEMA private")
    options = {"options": "-c search_path=private -c timezone=Etc/GMT+1"}
    url = {
        "SQLAlchemy": make_url(database_url).update_query_dict(options).render_as_string(False),
        "libpq": f"{database_url}?options=-c%20search_path%3Dprivate%20-c%20timezone%3DEtc/GMT+1",
    }[writer]

    with Queuety(url) as app:
        app.dispatch(Echo())

    schemas = "SELECT DISTINCT schemaname FROM pg_tables WHERE tablename LIKE 'queuety%'"
    assert run_sql(database_url, schemas) == [("private",)]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("ssl=verify-full&sslrootcert=/no/such.pem", "SSL|certificate"),
        ("sslmode=verify-full&ssl=false&sslrootcert=/no/such.pem", "SSL|certificate"),
        ("ssl=always", "always"),
        ("pgbouncer=true", "pgbouncer"),
        ("options=-c%20colour%3Dred", "colour"),
        ("options=-c%20work_mem%3Dlots", "lots"),
        ("options=search_path", "search_path"),
        ("port=1,2,3", "port"),
        ("service=nowhere", "service"),
    ],
)
def test_a_mistake_is_not_called_an_outage(app, database_url, query, cause):
    with (
        Queuety(f"{database_url}?{query}") as other,
        pytest.raises(DatabaseError, match=f"\\?\\S*: .*({cause})") as refusal,
    ):
        other.stats()

    assert not isinstance(refusal.value, DatabaseUnavailable)
