"""Debounce beside real workers, other dispatchers and open transactions."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness.databases import connect
from harness.waiting import wait_until
from tests.flow import keyed_jobs
from tests.flow.keyed_jobs import Edit, assert_no_overlap, started
from tests.proof.actors import Puppet

AT_ONCE = {"debounce_for": 0, "debounce_key": "doc"}
servers_only = pytest.mark.databases("postgresql", "mysql")


def is_drained(app):
    stats = app.stats()
    return not (stats["pending"] or stats["processing"])


def test_dispatchers_at_once_make_one_job(app):
    app.migrate()
    with ThreadPoolExecutor(6) as threads:
        handles = list(threads.map(lambda value: app.dispatch(Edit(value), **AT_ONCE), range(30)))

    assert len({handle.id for handle in handles}) == len(app.jobs()) == 1
    assert sum(not handle.duplicate for handle in handles) == 1


def test_under_a_stream_of_edits_runs_never_overlap_or_go_back(
    app, database_url, start_worker, diary
):
    app.migrate()
    for _ in range(2):
        start_worker(keyed_jobs, "--concurrency", 3, worker_sleep=0.05)

    def edit(key):
        value = 0
        with closing(connect(database_url)) as caller:
            while len(started(diary, key)) < 8:
                value += 1
                job = Edit(value, key, failures=int(value % 3 == 0), seconds=0.005)
                options = {"debounce_for": 0.02, "debounce_max": 0.03, "debounce_key": key}
                app.dispatch(job, **options, backoff=0, connection=caller if value % 2 else None)
                caller.commit()
        return value

    with ThreadPoolExecutor(3) as threads:
        last = dict(zip("abc", threads.map(edit, "abc"), strict=True))
    wait_until(lambda: is_drained(app))

    for key, value in last.items():
        values = started(diary, key)
        assert (values, values[-1]) == (sorted(values), value)
        assert_no_overlap(diary, key)


def test_a_crash_gives_way_to_the_successor(app, start_worker, diary):
    old = app.dispatch(Edit(1, waits_for="go", kills=True), **AT_ONCE)
    start_worker(keyed_jobs, "--concurrency", 2, worker_sleep=0.05)
    diary.wait_for("start")
    new = app.dispatch(Edit(2), **AT_ONCE)
    wait_until(lambda: "earlier twin" in app.job(new.id).waiting_for)

    diary.signal("go")

    assert new.result(timeout=60) == 2
    assert (started(diary), old.status()) == ([1, 2], "cancelled")


@servers_only
@pytest.mark.parametrize("is_ready", [True, False])
def test_workers_pass_by_a_twin_that_a_caller_has_locked(app, caller, advance, diary, is_ready):
    options = AT_ONCE | {"debounce_for": 0 if is_ready else 100}
    twin = app.dispatch(Edit(1), **options)
    app.dispatch(Edit(2), **options, connection=caller)
    app.dispatch(Edit("child"), after=twin)
    app.schedule("often", Edit(2), every=100, **options)
    app.dispatch(Edit("other"), delay=100)
    advance(app, 101)

    assert app.flush() == 1
    caller.commit()
    app.flush()
    advance(app, 101 * (not is_ready))
    app._core.schedules.clear()
    app.flush()
    assert started(diary)[:3] == ["other", 2, "child"]


@servers_only
@pytest.mark.parametrize("commits", [True, False])
def test_an_attempt_that_fails_beside_an_uncommitted_successor_waits_to_see(
    app, caller, advance, diary, commits
):
    old = app.dispatch(Edit(1), **AT_ONCE, backoff=0)
    worker = Puppet(app, "default")
    assert not app.dispatch(Edit(2), **AT_ONCE, connection=caller).duplicate

    worker.report("fail")
    assert app.flush() == 0
    caller.commit() if commits else caller.rollback()

    advance(app, 1)
    app.flush()
    assert started(diary) == [2 if commits else 1]
    assert old.status() == ("cancelled" if commits else "completed")


@pytest.mark.databases("mysql")
def test_a_callers_old_snapshot_hides_neither_a_twin_nor_its_claim(app, caller, diary):
    app.dispatch(Edit(1), **AT_ONCE)
    caller.cursor().execute("SELECT COUNT(*) FROM queuety_jobs")
    worker = Puppet(app, "default")
    unseen = app.dispatch(Edit("a"), debounce_for=0, debounce_key="other")

    assert not app.dispatch(Edit(2), **AT_ONCE, connection=caller).duplicate
    again = app.dispatch(Edit("b"), debounce_for=0, debounce_key="other", connection=caller)
    worker.report("succeed")
    caller.commit()

    app.flush()
    assert (again.id, started(diary)) == (unseen.id, ["b", 2])


@servers_only
def test_a_caller_that_changes_a_twins_tags_holds_up_no_other_tagged_job(app, caller):
    twin = app.dispatch(Edit(1), **AT_ONCE, tags={"request": 1, "tenant": 7})
    app.dispatch(Edit(2), **AT_ONCE, tags={"request": 3, "tenant": 7}, connection=caller)

    for request in range(5):
        app.dispatch(Edit(0), queue="other", tags={"request": request, "tenant": 7})
    assert app.delete_jobs(queue="other") == 5
    caller.commit()

    assert [job.id for job in app.jobs(tags={"request": 3, "tenant": 7})] == [twin.id]
    assert app.jobs(tags={"request": 1}) == []


@servers_only
def test_a_purge_passes_by_a_retried_twin_that_a_caller_has_locked(app, caller, advance):
    twin = app.dispatch(Edit(1), **AT_ONCE, keep_for=60)
    twin.cancel()
    app.retry(twin)
    app.dispatch(Edit(2), **AT_ONCE, connection=caller)
    advance(app, 61)

    assert app.purge() == 0
