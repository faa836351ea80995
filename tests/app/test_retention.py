"""`keep_for` and `buried_retention_days`."""

import asyncio
from contextlib import closing
from datetime import timedelta

import pytest

from harness.databases import connect, run_sql
from harness.waiting import wait_until
from queuety import ConfigurationError, Job, OptionError, job
from queuety.store.jobs.purging import Purge
from tests.flow import keyed_jobs

DAY = 86400
hooks = []


class Plain(Job):
    def handle(self):
        pass


class Brief(Job, keep_for=timedelta(minutes=5)):
    keep_for = "an attribute of the user's own"

    def handle(self):
        pass


class Fails(Job, max_attempts=1):
    def handle(self):
        raise ValueError("no")


class Hooked(Fails):
    def failed(self, error):
        hooks.append(str(error))


@job(keep_for=300)
def brief():
    return 1


def step(state):
    if state.get("fails") and not hooks:
        raise ValueError("no")


def left(app):
    return sorted(record.id for record in app.jobs())


def timers(database_url):
    return run_sql(database_url, "SELECT job_id FROM queuety_purge_timers")


def test_every_way_to_give_it_shortens_retention(app, database_url, advance):
    app.register("named", lambda payload: None, keep_for=300)
    plain, item = app.dispatch(Plain()), {"handler": "other", "keep_for": 300}
    app.dispatch(Brief())
    app.dispatch("named")
    app.dispatch("later")
    app.register("later", lambda payload: None, keep_for=300)
    app.register("other", lambda payload: None)
    asyncio.run(app.adispatch(Plain(), keep_for=300))
    app.dispatch(Plain(), keep_for=300, delay=DAY).cancel()
    with app.activate():
        brief.dispatch()
        Plain.pending().keep_for(300).dispatch()
    app.chain([Plain(), Plain()]).keep_for(300).dispatch()
    batch = app.create_batch([item]).then(item).dispatch()
    run = app.workflow("run").then(step, keep_for=300).dispatch()
    with closing(connect(database_url)) as caller:
        app.dispatch(Plain(), keep_for=300, unique=True, connection=caller)
        caller.commit()
    app.flush()

    advance(app, 200)
    assert app.purge() == app.purge(30) == 0
    advance(app, 101)
    assert app.purge() == 13
    assert (left(app), timers(database_url)) == ([plain.id], [])
    assert app.workflow_status(run).status == batch.status().status == "completed"


def test_it_outlasts_retention_days_and_a_purge(app, advance, monkeypatch):
    monkeypatch.setattr("queuety.store.jobs.actions.SLICE", 3)
    kept = [app.dispatch(Plain(), keep_for=30 * DAY, queue=queue).id for queue in "aaaab"]
    for queue in "aab":
        app.dispatch(Plain(), queue=queue)
    app.flush()

    advance(app, 8 * DAY)
    assert (app.purge(), app.purge(0), left(app)) == (3, 0, kept)
    advance(app, 23 * DAY)
    assert (app.purge(), left(app)) == (5, [])


def test_a_worker_does_not_read_kept_jobs_again(app, advance, monkeypatch):
    monkeypatch.setattr("queuety.store.jobs.actions.SLICE", 3)
    for _ in range(7):
        app.dispatch(Plain(), keep_for=DAY)
    app.flush()
    purge = Purge(app._core.store, 0)

    assert [purge.run_slice()[1] for _ in range(4)] == [True, True, False, False]


def test_it_is_at_least_a_minute_and_outlives_unique_for(app, advance):
    app.dispatch(Plain(), keep_for=0)
    first = app.dispatch(Plain(), keep_for=0, unique_for=600)
    longer = app.dispatch(Plain(), keep_for=DAY, unique="longer", unique_for=600)
    app.flush()

    advance(app, 30)
    assert app.purge(0) == 0
    advance(app, 31)
    assert app.purge() == 1
    assert app.dispatch(Plain(), unique_for=600).id == first.id
    advance(app, 600)
    assert (app.purge(), left(app)) == (1, [longer.id])
    assert not app.dispatch(Plain(), unique="longer").duplicate


def test_bulk_calls_and_debounce_keep_to_it(app, database_url, advance):
    app.dispatch(Plain(), debounce_for=5, keep_for=DAY)
    app.dispatch(Plain(), debounce_for=5, keep_for=60)
    app.dispatch(Plain(), keep_for=DAY, queue="other")
    assert app.cancel_jobs(status="pending") == 2

    advance(app, 61)
    assert (app.purge(), app.delete_jobs(queue="other"), timers(database_url)) == (1, 1, [])


def test_it_counts_from_the_last_ending(app, database_url, advance):
    retried, deleted = app.dispatch(Brief()), app.dispatch(Brief())
    retried.cancel()
    deleted.cancel()
    app.delete(deleted)
    assert len(timers(database_url)) == 1
    app.retry(retried)

    advance(app, 301)
    assert app.purge() == 0
    app.flush()
    assert app.purge() == 0
    advance(app, 301)
    assert app.purge() == 1


def test_buried_jobs_are_kept_for_ever_by_default(app, advance):
    buried = app.dispatch(Fails(), keep_for=60)
    app.flush()
    advance(app, 3650 * DAY)

    assert (app.purge(0), left(app)) == (0, [buried.id])


def test_buried_retention_days_purges_as_delete_would(make_app, database_url, advance):
    app = make_app(buried_retention_days=timedelta(days=30), retention_days=365)
    buried, longer = app.dispatch(Fails(), keep_for=60), app.dispatch(Fails(), keep_for=40 * DAY)
    child = app.dispatch(Plain(), after=buried)
    batch = app.create_batch([Fails()]).dispatch()
    run = app.workflow("run").then(step, max_attempts=1).dispatch({"fails": True})
    hooks.clear()
    app.flush()

    advance(app, 29 * DAY)
    assert app.purge(0) == 0
    advance(app, 2 * DAY)
    assert (app.purge(), left(app)) == (3, [longer.id, child.id])
    assert (child.status(), batch.status().status) == ("cancelled", "failed")
    advance(app, 10 * DAY)
    assert app.purge() == 1
    assert run_sql(database_url, "SELECT id FROM queuety_errors") == []

    hooks.append("mended")
    app.retry_workflow(run)
    app.flush()
    assert app.workflow_status(run).status == "completed"


@pytest.mark.databases("sqlite")
def test_a_worker_purges_by_both(app, advance, start_worker):
    advance(app, -2 * DAY)
    kept, _, _ = app.batch([Plain(), Brief(), Fails()])
    app.flush()

    start_worker(keyed_jobs, buried_retention_days=1)

    wait_until(lambda: left(app) == [kept])


def test_a_buried_job_stays_until_its_hook_has_run(make_app, advance):
    app = make_app(buried_retention_days=0)
    hooks.clear()
    app.bury(app.dispatch(Hooked()))

    advance(app, DAY)
    assert app.purge() == 0
    app.flush()
    assert (hooks, app.purge()) == (["Bury: buried by hand"], 1)


@pytest.mark.databases("sqlite")
def test_the_record_and_a_fake_have_it(app):
    assert app.job(app.dispatch(Brief())).keep_for == 300
    assert app.job(app.dispatch(Plain())).keep_for is None
    with app.fake() as fake:
        app.dispatch(Plain(), keep_for=1)
    assert fake.jobs[0].keep_for == 60


@pytest.mark.databases("sqlite")
def test_bad_values_are_refused(app, make_app):
    with pytest.raises(OptionError, match="keep_for"):
        app.dispatch(Plain(), keep_for=-1)
    with pytest.raises(ConfigurationError, match="buried_retention_days"):
        make_app(buried_retention_days="a week")
