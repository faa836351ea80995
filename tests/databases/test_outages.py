"""A server that restarts, a network that breaks, and one that goes silent."""

import signal
from contextlib import closing

import pytest

from harness.databases import connect, run_sql
from harness.waiting import wait_until
from queuety import DatabaseUnavailable, Queuety
from tests.store import store_jobs
from tests.store.store_jobs import Echo, Hold
from tests.worker import hook_jobs
from tests.worker.hook_jobs import Alert, AsyncCharge, Charge
from tests.workflows import steps

pytestmark = pytest.mark.databases("postgresql", "mysql")

WAITING = "Waiting for the database"


@pytest.fixture
def own_app(own_server):
    with Queuety(own_server.url) as app:
        yield app


@pytest.fixture
def start_own_worker(own_server, start_worker):
    return lambda **settings: start_worker(store_jobs, database_url=own_server.url, **settings)


def test_a_worker_rides_out_restarts_and_obeys_sigterm_throughout(
    own_server, own_app, start_own_worker, diary
):
    worker = start_own_worker()
    own_app.dispatch(Echo("before")).result(timeout=60)

    own_server.restart()
    held = own_app.dispatch(
        Hold()
    )  # the first call after a restart must not meet a dead connection
    diary.wait_for("holding")

    own_server.kill()
    diary.signal("go")
    diary.wait_for("released")
    with pytest.raises(DatabaseUnavailable) as refusal:
        own_app.dispatch(Echo("refused"))
    assert "may or may not" not in str(refusal.value)
    late_starter = start_own_worker()
    late_starter.wait_for_log(WAITING)
    own_server.start()

    assert held.result(timeout=60) == "xx"
    assert own_app.job(held).attempts == 1
    late_starter.wait_for_log("The database is back")

    own_server.stop()
    assert worker.stop() == late_starter.stop() == 0
    assert diary.events() == ["echo", "holding", "released"]
    assert "Traceback" not in worker.log + late_starter.log


def test_a_stopping_worker_still_records_if_the_database_returns_in_time(
    app, proxy, start_worker, diary
):
    worker = start_worker(store_jobs, database_url=proxy.url, shutdown_grace=90)
    held = app.dispatch(Hold())
    diary.wait_for("holding")

    proxy.silence()
    proxy.cut()
    diary.signal("go")
    diary.wait_for("released")
    worker.signal(signal.SIGTERM)
    worker.wait_for_log("Stopping")
    proxy.restore()

    assert worker.wait() == 0
    assert held.result(timeout=0) == "xx"


def test_sigterm_ends_a_worker_whose_outcome_cannot_be_recorded(app, proxy, start_worker, diary):
    worker = start_worker(
        store_jobs, database_url=proxy.url, shutdown_grace=1, database_timeout=600
    )
    held = app.dispatch(Hold())
    diary.wait_for("holding")

    proxy.silence()
    diary.signal("go")
    diary.wait_for("released")

    assert worker.stop() == 0
    assert "unrecorded" in worker.log
    assert held.status() == "processing"


def test_a_worker_notices_a_silent_network_and_carries_on(app, proxy, start_worker, diary):
    app.migrate()
    worker = start_worker(store_jobs, database_url=proxy.url, database_timeout=2)
    held = app.dispatch(Hold())
    diary.wait_for("holding")

    proxy.silence()
    diary.signal("go")
    worker.wait_for_log(WAITING)
    proxy.restore()

    assert held.result(timeout=60) == "xx"
    assert app.dispatch(Echo("after")).result(timeout=60) == "after"
    assert app.job(held).attempts == 1


@pytest.mark.parametrize("is_connected", [True, False])
def test_a_dispatch_into_silence_raises(app, proxy, is_connected):
    app.migrate()
    with Queuety(proxy.url, database_timeout=2) as remote:
        if is_connected:
            remote.stats()
        proxy.silence()

        with pytest.raises(DatabaseUnavailable) as refusal:
            remote.dispatch(Echo())
        assert ("may or may not have been committed" in str(refusal.value)) == is_connected

        proxy.restore()
        assert remote.dispatch(Echo()).status() == "pending"


@pytest.mark.parametrize("delivered", [True, False])
def test_a_dispatch_that_loses_its_commit_says_so_and_is_not_repeated(app, proxy, delivered):
    with Queuety(proxy.url) as remote:
        remote.migrate()
        proxy.cut_at_commit(delivered)

        with pytest.raises(DatabaseUnavailable, match="may or may not have been committed"):
            remote.batch([Echo(), Echo()])

    assert app.stats()["pending"] == (2 if delivered else 0)


@pytest.mark.parametrize("delivered", [True, False])
def test_a_worker_that_loses_a_commit_runs_each_job_once(
    app, proxy, start_worker, diary, delivered
):
    # Heartbeats are a minute apart, so the commits that are cut are a claim's and an outcome's.
    worker = start_worker(store_jobs, database_url=proxy.url, stale_timeout=600)
    app.dispatch(Echo()).result(timeout=60)

    claim_lost = proxy.cut_at_commit(delivered)
    held = app.dispatch(Hold(), max_attempts=1)
    diary.wait_for("holding")
    outcome_lost = proxy.cut_at_commit(delivered)
    diary.signal("go")

    assert held.result(timeout=60) == "xx"
    wait_until(lambda: claim_lost.is_set() and outcome_lost.is_set())
    assert worker.stop() == 0
    assert app.job(held).attempts == 1
    assert diary.events() == ["echo", "holding", "released"]


@pytest.mark.empty_database
@pytest.mark.databases("postgresql")
def test_a_claim_that_commits_long_after_its_connection_broke_is_handed_back(
    app, database_url, proxy, start_worker
):
    late = app.dispatch(Echo("late"), max_attempts=1)
    run_sql(
        database_url,
        "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 "
        "AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END'",
        "CREATE CONSTRAINT TRIGGER slow_commit AFTER UPDATE ON queuety_jobs INITIALLY DEFERRED "
        f"FOR EACH ROW WHEN (new.id = {late.id}) EXECUTE FUNCTION stall()",
    )
    stalled = (
        "SELECT 1 FROM pg_stat_activity "
        "WHERE wait_event = 'advisory' AND datname = current_database()"
    )

    with closing(connect(database_url)) as staller:
        staller.execute("SELECT pg_advisory_lock(1)")
        start_worker(store_jobs, database_url=proxy.url)
        wait_until(lambda: run_sql(database_url, stalled))
        proxy.cut()
        app.dispatch(Echo()).result(timeout=60)  # so it has looked for claims, and found none

    assert late.result(timeout=60) == "late"


def test_the_hook_of_a_job_that_raised_needs_no_read(app, proxy, start_worker, diary):
    app.dispatch(Charge(then="nothing"))
    was_cut = proxy.cut_at_commit(delivered=False, containing=b"SELECT queuety_jobs.payload ")

    start_worker(hook_jobs, database_url=proxy.url)
    diary.wait_for("failed")

    assert not was_cut.is_set()
    assert [(hook.type, hook.then) for hook in diary.entries("failed")] == [("Declined", "nothing")]


@pytest.mark.parametrize("job", [Charge(), AsyncCharge()])
def test_a_hook_whose_job_cannot_be_read_runs_later(app, proxy, start_worker, diary, job):
    buried = app.dispatch(job)
    app.bury(buried)
    was_cut = proxy.cut_at_commit(delivered=False, containing=b"SELECT queuety_jobs.payload ")

    worker = start_worker(hook_jobs, database_url=proxy.url)
    diary.wait_for("failed")

    assert worker.stop() == 0
    assert was_cut.is_set()
    assert diary.events() == ["failed"]
    assert [error.hook for error in app.job(buried).errors] == [None]


def test_a_catch_handler_whose_job_cannot_be_read_runs_later(app, proxy, start_worker, diary):
    head = app.chain([Charge()]).catch(Alert).dispatch()
    was_cut = proxy.cut_at_commit(delivered=False, containing=b"FROM queuety_errors")

    start_worker(hook_jobs, database_url=proxy.url)
    diary.wait_for("caught")

    assert was_cut.is_set()
    assert [hook.job for hook in diary.entries("caught")] == [head.id]


def test_a_step_whose_state_cannot_be_read_spends_no_attempt(app, proxy, start_worker):
    flow = app.workflow("doubling").max_attempts(1).for_each("items", steps.double, "doubled")
    run = flow.dispatch({"items": [1, 2]})
    was_cut = proxy.cut_at_commit(delivered=False, containing=b"JOIN queuety_workflow_states")

    start_worker(steps, database_url=proxy.url)
    wait_until(lambda: app.workflow_status(run).status != "running")

    assert was_cut.is_set()
    assert app.workflow_status(run).state["doubled"] == [2, 4]
