"""A server writes a unique job in one round trip, by the same rules as in a batch."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness.databases import connect, run_sql
from harness.waiting import wait_until
from queuety import DatabaseUnavailable
from queuety.store.db.dialects import base
from tests.jobs.samples import Echo, job_count
from tests.proof.actors import Puppet

pytestmark = pytest.mark.databases("postgresql", "mysql")


def test_a_new_key_a_taken_one_and_a_freed_one_are_one_round_trip_each(app, remote, proxy):
    first = remote.dispatch(Echo(), unique=True)
    twin = remote.dispatch(Echo(), unique=True)
    app.flush()
    second = remote.dispatch(Echo(), unique=True, delay=60)

    assert proxy.round_trips == 3
    assert (twin.id, twin.duplicate, second.duplicate) == (first.id, True, False)
    assert app.dispatch(Echo(), unique=True).id == second.id != first.id


@pytest.mark.parametrize("delay", [0, 600])
def test_the_row_is_as_a_batch_writes_it(app, database_url, delay):
    def pending():
        job = Echo.pending("🔑 100%").unique(unique_for=5).on_queue("mail").delay(delay)
        return job.with_priority("high").concurrency_group("one", 1)

    def take_row():
        (row,) = run_sql(
            database_url,
            "SELECT state, queue, tier, handler, max_attempts, size, held_by, policy, payload, "
            "round(available_at - created_at), "
            "CASE WHEN sort_key = available_at THEN -1 ELSE sort_key END FROM queuety_jobs",
        )
        app.delete(app.jobs()[0].id)
        return row

    pending().dispatch()
    alone = take_row()
    app.batch([pending()])
    assert take_row() == alone


def test_racing_for_a_freed_key_writes_one_job_however_it_is_dispatched(make_app):
    apps = [make_app() for _ in range(6)]

    def dispatch(app):
        if apps.index(app) % 3:
            return app.dispatch(Echo(), unique=True).id
        return app.batch([app.pending(Echo()).unique()])[0]

    with ThreadPoolExecutor(len(apps)) as threads:
        for _ in range(15):
            (holder,) = set(threads.map(dispatch, apps))
            apps[0].cancel(holder)
    assert job_count(apps[0]) == 15


def test_a_duplicate_waits_for_no_lock(make_app, database_url):
    app = make_app(database_timeout=2)
    first = app.dispatch(Echo(), unique=True)
    with closing(connect(database_url)) as other:
        other.cursor().execute("SELECT * FROM queuety_unique_keys FOR UPDATE")
        other.cursor().execute("SELECT * FROM queuety_jobs FOR UPDATE")

        assert app.dispatch(Echo(), unique=True) == first


@pytest.mark.parametrize("delivered", [True, False])
def test_a_commit_in_doubt_can_be_settled_by_dispatching_again(app, remote, proxy, delivered):
    proxy.cut_at_commit(delivered)
    with pytest.raises(DatabaseUnavailable, match="may or may not have been committed"):
        remote.dispatch(Echo(), unique=True)

    assert remote.dispatch(Echo(), unique=True).duplicate == delivered
    assert job_count(app) == 1


@pytest.mark.databases("postgresql")
def test_a_duplicate_wakes_nobody_and_uses_up_no_wake_up(make_app, monkeypatch):
    monkeypatch.setattr(base, "WAKE_INTERVAL", 1)
    make_app().dispatch(Echo(), unique=True)
    app = make_app()
    with closing(app._core.store.dialect.listen()) as listener:
        for queue in ("duplicate", "mail"):
            assert app.dispatch(Echo(), unique=True, queue=queue).duplicate
        app.dispatch(Echo("new"), unique=True, queue="mail")

        assert listener.wait(30) == {"mail"}


@pytest.mark.databases("mysql")
def test_a_cancelled_twin_that_stops_during_the_dispatch_is_replaced(app, database_url):
    old = app.dispatch(Echo(), unique=True)
    worker = Puppet(app, "default")
    old.cancel()
    waiting = (
        "SELECT 1 FROM information_schema.processlist "
        "WHERE db = DATABASE() AND state LIKE 'Waiting for table%'"
    )

    with ThreadPoolExecutor(1) as thread, closing(connect(database_url)) as other:
        other.cursor().execute("LOCK TABLES queuety_unique_keys READ")  # it may look, but not go on
        new = thread.submit(app.dispatch, Echo(), unique=True)
        wait_until(lambda: run_sql(database_url, waiting))
        worker.report("fail")

    assert (old.status(), new.result().status()) == ("cancelled", "pending")
