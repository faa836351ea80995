"""A stream goes with its job or its run."""

from harness.databases import run_sql
from harness.waiting import wait_until
from queuety.store.streams import deleting
from tests.streams import emitting_jobs
from tests.streams.emitting_jobs import chorus, say, win_or_linger


def stored(database_url):
    """The streams of which anything is left."""
    tables = ("queuety_streams", "queuety_stream_pages")
    heads, pages = (set(run_sql(database_url, f"SELECT stream FROM {each}")) for each in tables)
    return {stream for (stream,) in heads | pages}


def test_deleting_and_purging_take_the_stream_too(app, database_url):
    deleted, purged, run = say.dispatch(1), say.dispatch(2), chorus.dispatch(2, 1)
    app.flush()
    app.delete(deleted)
    app.delete(next(run.stream()).job_id)  # a step's items are its run's

    assert stored(database_url) == {purged.id, -run.id}
    assert len(list(run.stream())) == 2
    app.purge(0)
    assert stored(database_url) == set()


def test_long_streams_go_a_slice_at_a_time(app, database_url, monkeypatch):
    monkeypatch.setattr(deleting, "ITEMS_AT_ONCE", 2)
    first, *_ = [say.dispatch(*["x" * 32_000] * 5) for _ in range(3)]
    app.flush()
    app.delete(first)

    left = run_sql(database_url, f"SELECT 1 FROM queuety_stream_pages WHERE stream = {first.id}")
    assert len(left) == 3
    app.purge(0)
    assert stored(database_url) == set()


def test_a_worker_removes_what_an_older_release_left_behind(app, database_url, start_worker):
    gone, kept = say.dispatch(1), say.dispatch(2)
    gone_run, kept_run = chorus.dispatch(1, 1), chorus.dispatch(1, 1)
    app.flush()
    run_sql(
        database_url,
        f"DELETE FROM queuety_jobs WHERE id = {gone.id}",
        f"DELETE FROM queuety_workflow_runs WHERE id = {gone_run.id}",
    )
    start_worker(emitting_jobs)
    wait_until(lambda: stored(database_url) == {kept.id, -kept_run.id})


def test_a_step_that_emits_after_its_run_is_purged_does_not_stop_the_worker(
    app, start_worker, diary
):
    race = app.workflow("race").for_each("items", win_or_linger, mode="first_success")
    run = race.dispatch({"items": ["winner", "loser"]})
    worker = start_worker(emitting_jobs, "--concurrency", 2, kill_grace=600)
    loser = next(run.stream(timeout=60)).job_id
    diary.signal("win")
    diary.wait_for("stopping")
    app.purge(0)
    assert app.workflows() == []

    diary.signal("go")

    wait_until(lambda: app.job(loser).status == "cancelled" or not worker.is_running)
    assert worker.is_running
