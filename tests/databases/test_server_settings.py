"""Servers that are set up unusually, and errors that waiting cannot cure."""

import re
from contextlib import closing

import pytest
from sqlalchemy import NullPool, create_engine, make_url

from harness.databases import connect, run_sql
from harness.waiting import wait_until
from queuety import DatabaseError, DatabaseUnavailable, Queuety
from tests.store import store_jobs
from tests.store.store_jobs import Echo, FailOnce, Nothing


@pytest.mark.databases("mysql")
def test_strict_defaults_do_not_stop_a_worker(own_server, start_worker):
    settings = ["sql_safe_updates = 1", "sql_select_limit = 2", "max_join_size = 1"]
    settings += ["completion_type = 'CHAIN'", "sql_auto_is_null = 1"]
    run_sql(own_server.url, *(f"SET GLOBAL {setting}" for setting in settings))

    with Queuety(own_server.url) as app:
        app.batch([Nothing()] * 5)
        app.chain([app.pending(Echo()).unique().rate_limit(5, 1), FailOnce()]).dispatch()
        worker = start_worker(store_jobs, database_url=own_server.url)
        wait_until(lambda: app.stats()["completed"] == 7)

        assert len(app.jobs()) == app.purge(days=0) == 7
    assert worker.stop() == 0
    assert "database" not in worker.log.partition("\n")[2]


@pytest.mark.empty_database
@pytest.mark.databases("postgresql", "mysql")
def test_a_refusal_is_not_called_an_outage(app, database_url, start_worker):
    app.migrate()
    worker = start_worker(store_jobs)
    app.dispatch(Echo()).result(60)

    run_sql(database_url, "ALTER TABLE queuety_jobs RENAME TO elsewhere")
    worker.wait_for_log("The database refuses")
    run_sql(database_url, "ALTER TABLE elsewhere RENAME TO queuety_jobs")

    assert app.dispatch(Echo("again")).result(60) == "again"
    assert re.search("ERROR .*The database refuses.*queuety_jobs", worker.log)
    assert "Waiting for the database" not in worker.log


@pytest.mark.empty_database
@pytest.mark.databases("postgresql")
def test_a_table_in_the_wrong_state_is_no_outage(app, database_url):
    job = app.dispatch(Echo())
    run_sql(
        database_url,
        "ALTER TABLE queuety_jobs REPLICA IDENTITY NOTHING",
        "CREATE PUBLICATION jobs FOR TABLE queuety_jobs",
    )

    with pytest.raises(DatabaseError, match="replica identity") as refusal:
        app.cancel(job)

    assert not isinstance(refusal.value, DatabaseUnavailable)


@pytest.mark.slow
@pytest.mark.databases("mysql")
def test_a_shortage_of_connections_is_reported_once(own_server, start_worker):
    """The worker's threads take turns on the one connection that it gets, and fail in between."""
    own_server.set_password("app", "")
    run_sql(own_server.url, "ALTER USER app@localhost WITH MAX_USER_CONNECTIONS 1")
    url = own_server.url.replace("root@", "app@")
    with Queuety(own_server.url) as app, closing(connect(own_server.url)) as admin:
        app.migrate()
        worker = start_worker(store_jobs, database_url=url, stale_timeout=1, worker_sleep=0.02)

        def refusals():
            with admin.cursor() as cursor:
                cursor.execute("SHOW GLOBAL STATUS LIKE 'Aborted_connects'")
                return int(cursor.fetchone()[1])

        wait_until(lambda: app.dispatch(Nothing()) and refusals() >= 10)
        admin.cursor().execute("ALTER USER app@localhost WITH MAX_USER_CONNECTIONS 0")
        worker.wait_for_log("The database is back")

    assert re.findall("Waiting for|is back", worker.log) == ["Waiting for", "is back"]


@pytest.mark.databases("mysql")
def test_an_old_default_row_format(own_server):
    run_sql(own_server.url, "SET GLOBAL innodb_default_row_format = COMPACT")

    with Queuety(own_server.url) as app:
        assert app.dispatch(Echo(), queue="🙂" * 60).status() == "pending"


@pytest.fixture(params=["pymysql", "mysqldb"])
def mysql_engine(request, database_url):
    pytest.importorskip("MySQLdb" if request.param == "mysqldb" else "pymysql")
    url = make_url(database_url).set(drivername=f"mysql+{request.param}")
    return lambda charset: create_engine(url, poolclass=NullPool, connect_args={"charset": charset})


@pytest.mark.databases("mysql")
def test_a_callers_three_byte_utf8_carries_an_emoji_and_is_left_as_it_was(app, mysql_engine, diary):
    charsets = "SELECT @@character_set_client, @@character_set_results, @@collation_connection"
    with mysql_engine("utf8").begin() as connection:
        connection.exec_driver_sql("SET sql_mode = '', NAMES utf8 COLLATE utf8_polish_ci")
        before = connection.exec_driver_sql(charsets).one()

        app.dispatch(Echo("🙂"), connection=connection)
        app.batch([Echo("🙂")] * 2, connection=connection)

        assert connection.exec_driver_sql(charsets).one() == before
    app.flush()
    assert [job.result for job in app.jobs()] == ["🙂"] * 3


@pytest.mark.databases("mysql")
def test_text_that_a_callers_character_set_lacks_is_refused(app, mysql_engine, diary):
    with mysql_engine("latin1").begin() as connection:
        app.dispatch(Echo("é"), connection=connection)
        with pytest.raises(DatabaseError, match="charset=utf8mb4"):
            app.dispatch(Echo("🙂"), connection=connection)

    app.flush()
    assert [job.result for job in app.jobs()] == ["é"]
