"""Many hands on few rows, for a long time."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from harness.databases import connect, run_sql
from harness.waiting import wait_until
from queuety.store.schema.tables import metadata
from tests.store import store_jobs
from tests.store.store_jobs import FailOnce, Nothing

pytestmark = pytest.mark.slow


def test_no_deadlock_reaches_a_caller_on_a_nearly_empty_table(app, database_url, start_worker):
    app.migrate()
    workers = [start_worker(store_jobs, retention_days=0) for _ in range(2)]
    wait_until(lambda: len(run_sql(database_url, "SELECT id FROM queuety_workers")) == 2)

    def alone(turn):
        app.dispatch(Nothing(turn % 2), unique=True)
        app.chain([Nothing(), Nothing()]).dispatch()

    def joined(turn):
        """Nobody can retry this transaction, so it must never be a deadlock's victim."""
        with closing(connect(database_url)) as caller:
            app.dispatch(Nothing(turn % 2), unique=True, connection=caller)
            app.chain([Nothing(), Nothing()]).using(caller).dispatch()
            caller.commit()

    def purge(turn):
        app.purge(days=0)

    with ThreadPoolExecutor(6) as threads:
        turns = [threads.submit(act, turn) for turn in range(60) for act in (alone, joined, purge)]
    for turn in turns:
        turn.result()

    wait_until(lambda: app.stats()["pending"] == app.stats()["processing"] == 0)
    assert app.stats()["buried"] == 0
    assert not any(re.search("WARNING|ERROR", worker.log) for worker in workers)


def test_with_a_short_retention_no_table_grows(app, database_url, start_worker):
    # Statistics have a row per span of time, however many jobs pass.
    tables = [name for name in metadata.tables if name != "queuety_rollups"]

    def sizes():
        counts = (f"(SELECT COUNT(*) FROM {name})" for name in tables)
        return dict(zip(tables, *run_sql(database_url, f"SELECT {', '.join(counts)}"), strict=True))

    app.migrate()
    at_rest = sizes() | {"queuety_workers": 1}
    start_worker(store_jobs, retention_days=0)

    for tenant in map(str, range(10)):
        app.dispatch(Nothing(), unique=tenant, unique_for=0.1)
        app.dispatch(FailOnce(), concurrency_group=tenant, concurrency_limit=1)
        app.pending(Nothing()).rate_limit(5, 0.1, key=tenant).dispatch()
        app.chain([FailOnce(), Nothing()]).dispatch()
        app.dispatch(Nothing(), delay=3600).cancel()
        app.create_batch([Nothing(), FailOnce()]).then(Nothing()).dispatch()

    with suppress(AssertionError):  # the comparison below says which table
        wait_until(lambda: sizes() == at_rest)
    assert sizes() == at_rest


@pytest.mark.databases("postgresql")
def test_jobs_pass_while_an_old_snapshot_keeps_their_dead_rows(app, database_url, start_worker):
    def drain(jobs):
        app.batch([Nothing()] * jobs)
        wait_until(lambda: app.stats()["pending"] == app.stats()["processing"] == 0)
        return app.purge(days=0)

    def table_bytes():
        with closing(connect(database_url)) as admin:
            admin.autocommit = True
            admin.execute("VACUUM queuety_jobs")
            return admin.execute("SELECT pg_relation_size('queuety_jobs')").fetchone()[0]

    app.migrate()
    start_worker(store_jobs)
    with closing(connect(database_url)) as report:
        report.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        assert [drain(2000), drain(2000)] == [2000, 2000]
        bloated = table_bytes()

    wait_until(lambda: table_bytes() < bloated / 10)
    assert drain(2000) == 2000
