"""Through a pooler in transaction mode, where nothing may outlast a transaction."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from harness.databases import run_sql
from harness.waiting import wait_until
from queuety import Queuety
from tests.store import store_jobs
from tests.store.store_jobs import Echo, FailOnce, Nothing

pytestmark = pytest.mark.databases("postgresql")


def test_everything_works_by_polling(pooler, start_worker):
    workers = [start_worker(store_jobs, database_url=pooler.url) for _ in range(2)]
    with Queuety(pooler.url) as app, ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda number: app.dispatch(Nothing(number), unique=True), range(100)))
        app.batch([Nothing()] * 100)
        app.chain([FailOnce(), app.pending(Echo()).rate_limit(100, 1)]).dispatch()
        with closing(psycopg.connect(pooler.url, prepare_threshold=None)) as caller:
            for _ in range(10):
                app.dispatch(Echo(), delay=0.1, connection=caller)
            caller.commit()
        wait_until(lambda: app.stats()["completed"] == 212)

        pooler.restart()
        assert app.dispatch(Echo("again")).result(timeout=60) == "again"

    assert [worker.stop() for worker in workers] == [0, 0]
    assert not any("prepared statement" in worker.log for worker in workers)


def test_our_settings_reach_no_other_client(pooler):
    with Queuety(pooler.url) as app:
        for _ in range(10):
            app.dispatch(Nothing())
        assert app.flush() == 10

    # The pooler hands out the server connection that was used last.
    assert run_sql(pooler.url, "SELECT name FROM pg_settings WHERE source = 'session'") in (
        [],
        [("application_name",)],
    )
    assert run_sql(pooler.url, "SELECT name FROM pg_prepared_statements") == []
