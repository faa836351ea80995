import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness.databases import connect, run_sql
from queuety import SchemaError
from tests.store import store_jobs
from tests.store.store_jobs import Echo, FailOnce


def printed_statements(url):
    command = [sys.executable, "-m", "queuety", "migrate", "--sql", "--database", url]
    return subprocess.check_output(command, text=True).split(";")[:-1]


def test_many_first_uses_at_once_make_one_schema(make_app, database_url):
    apps = [make_app(database_timeout=60) for _ in range(8)]
    together = threading.Barrier(len(apps))

    def first_use(app):
        together.wait()
        return app.dispatch(Echo()).id

    with ThreadPoolExecutor(len(apps)) as threads:
        assert len(set(threads.map(first_use, apps))) == len(apps)
    assert run_sql(database_url, "SELECT version FROM queuety_schema") == [(1,)]


def test_without_auto_migrate_only_migrate_makes_tables(make_app, database_url):
    app = make_app(auto_migrate=False)
    with closing(connect(database_url)) as caller:
        for connection in (None, caller):
            with pytest.raises(SchemaError, match="run `queuety migrate`"):
                app.dispatch(Echo(), connection=connection)

    make_app(auto_migrate=False).migrate()

    assert app.dispatch(Echo()).status() == "pending"


def test_a_newer_schema_is_refused_and_left_alone(make_app, database_url, start_worker):
    make_app().dispatch(Echo())
    run_sql(database_url, "INSERT INTO queuety_schema (version) VALUES (99)")
    worker = start_worker(store_jobs)

    for use in (make_app().stats, make_app().migrate, lambda: make_app().dispatch(Echo())):
        with pytest.raises(SchemaError, match=r"version 99.*upgrade Queuety"):
            use()
    assert worker.wait() == 1
    assert "upgrade Queuety" in worker.log
    assert run_sql(database_url, "SELECT attempts FROM queuety_jobs") == [(0,)]


def test_the_printed_sql_makes_a_working_queue(make_app, database_url, diary):
    run_sql(database_url, *printed_statements(database_url))
    app = make_app(auto_migrate=False)

    ids = [app.dispatch(Echo(), queue=queue).id for queue in ("Mail", "mail", "maíl")]

    assert [job.id for job in app.jobs(queue="mail")] == ids[1:2]
    assert app.flush() == 3


@pytest.mark.empty_database
def test_a_migration_that_stopped_halfway_is_finished(app, database_url):
    statements = printed_statements(database_url)
    run_sql(database_url, *statements[: len(statements) // 2])

    app.dispatch(FailOnce(), unique=True)

    assert app.flush() == 2


@pytest.mark.parametrize("prefix", ["Shop_", "queuety_2_", "x" * 30])
def test_a_table_prefix_gives_a_queue_of_its_own(make_app, database_url, diary, prefix):
    plain, prefixed = make_app(), make_app(table_prefix=prefix)
    plain.dispatch(Echo("plain"))
    parent = prefixed.dispatch(FailOnce(), unique=True, rate_limit=(10, 1))
    with closing(connect(database_url)) as caller:
        prefixed.batch([prefixed.pending(Echo("queuety_jobs")).after(parent)], connection=caller)
        caller.commit()

    assert make_app(table_prefix=prefix, auto_migrate=False).flush() == 3
    assert [entry.text for entry in diary.entries()] == ["queuety_jobs"]
    assert plain.stats()["pending"] == 1
    assert run_sql(database_url, f"SELECT COUNT(*) FROM {prefix}jobs") == [(2,)]


@pytest.mark.databases("postgresql")
def test_wake_ups_pass_under_a_prefix_with_capitals(make_app):
    app = make_app(table_prefix="Shop_")
    with closing(app._core.store.dialect.listen()) as listener:
        app.dispatch(Echo(), queue="mail")

        assert listener.wait(60) == {"mail"}
