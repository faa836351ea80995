"""The queue's own connections, by every spelling of the URL."""

import pytest

from harness.databases import run_sql
from queuety import Queuety
from tests.store.store_jobs import Echo, FailOnce

SCHEMES = {
    "postgresql": ["postgres", "postgresql+psycopg2", "postgresql+asyncpg"],
    "mysql": ["mariadb", "mysql+aiomysql", "mysql+mysqldb"],
}

pytestmark = pytest.mark.databases(*SCHEMES)


@pytest.mark.parametrize("spelling", range(3))
def test_each_scheme_runs_jobs(database_kind, database_url, diary, spelling):
    scheme = SCHEMES[database_kind][spelling]
    if scheme.endswith("mysqldb"):
        pytest.importorskip("MySQLdb")
    text = "100% 'sure' \\ 🙂"
    with Queuety(database_url.replace(database_kind, scheme, 1)) as app:
        alone = app.dispatch(Echo(text), unique=True, rate_limit=(5, 1))
        app.batch([Echo(text), FailOnce()])
        app.chain([Echo(), Echo()]).dispatch()

        assert app.flush() == 6
        assert alone.result() == text
        assert app.purge(days=0) == 5


def test_a_connection_that_the_server_has_closed_is_replaced(app, database_kind, database_url):
    app.dispatch(Echo())
    if database_kind == "postgresql":
        others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        run_sql(database_url, f"SELECT pg_terminate_backend(pid, 60000) FROM {others}")
    else:
        others = "information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()"
        for (client,) in run_sql(database_url, f"SELECT id FROM {others}"):
            run_sql(database_url, f"KILL {client}")

    app.dispatch(Echo())

    assert app.stats()["pending"] == 2
