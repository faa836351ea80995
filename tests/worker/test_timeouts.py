import pytest

from harness.processes import is_gone
from harness.waiting import wait_until
from tests.worker import sample_jobs
from tests.worker.sample_jobs import AsyncHeld, AsyncMisbehave, Held, Misbehave, Quick
from tests.worker.watching import BRISK, error_types, names, once_it_is

LIMIT = 0.3


@pytest.mark.databases("sqlite")
def test_a_job_that_gives_way_is_stopped_and_its_process_lives_on(app, start_worker, diary):
    jobs = [
        Held("plain"),
        AsyncHeld("async"),
        Misbehave("read_a_silent_socket"),
        Misbehave("swallow_once_and_return"),
    ]
    handles = [app.dispatch(job, timeout=LIMIT, max_attempts=1) for job in jobs]
    start_worker(sample_jobs, kill_grace=600)

    for handle in handles:
        record = once_it_is("buried", app, handle)
        assert (error_types(record), record.result) == (["JobTimeout"], None)
        assert record.errors[0].message == "it ran for longer than 0.3 s"
    assert "read_a_silent_socket" in app.job(handles[2]).errors[0].traceback
    assert [entry.type for entry in diary.entries("stopped")] == ["JobTimeout", "CancelledError"]
    assert [entry.type for entry in diary.wait_for("failed", 4)] == ["JobTimeout"] * 4
    assert len({entry.pid for entry in diary.entries()}) == 1


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("concurrency", [1, 2])
def test_a_timeout_during_an_import_leaves_others_able_to_import(
    app, start_worker, diary, concurrency
):
    stopped = app.dispatch(Misbehave("import_at_the_deadline"), timeout=LIMIT, max_attempts=1)
    start_worker(sample_jobs, "--concurrency", concurrency, kill_grace=600)
    assert error_types(once_it_is("buried", app, stopped)) == ["JobTimeout"]

    once_it_is("completed", app, app.dispatch(Misbehave("import_in_another_thread")))
    assert len({entry.pid for entry in diary.entries()}) == 1


@pytest.mark.databases("sqlite")
def test_a_timeout_as_the_store_is_imported_leaves_others_able_to_dispatch(app, start_worker):
    stopped = app.dispatch("dispatch", timeout=LIMIT, max_attempts=1)
    start_worker("tests.worker.slow_import_app", kill_grace=600)
    assert error_types(once_it_is("buried", app, stopped)) == ["JobTimeout"]

    assert app.dispatch("dispatch", max_attempts=1).result(60)


@pytest.mark.databases("sqlite")
def test_a_job_that_will_not_stop_is_killed(app, start_worker, diary):
    jobs = [
        Misbehave("sit_in_c_code"),
        Misbehave("swallow_everything"),
        AsyncMisbehave("swallow_cancellation"),
        AsyncMisbehave("block_the_loop"),
        AsyncMisbehave("wait_for_a_thread"),
    ]
    handles = [app.dispatch(job, timeout=LIMIT, max_attempts=1) for job in jobs]
    start_worker(sample_jobs, "--workers", 2, **BRISK)

    for job, handle in zip(jobs, handles, strict=True):
        assert error_types(once_it_is("buried", app, handle)) == ["JobTimeout"]
        [start] = [entry for entry in diary.entries("started") if entry.name == job.name]
        assert is_gone(start.pid), job
    assert {entry.type for entry in diary.wait_for("failed", 5)} == {"JobTimeout"}
    assert Quick.dispatch().result(timeout=60)


@pytest.mark.databases("sqlite")
def test_a_subprocess_is_gone_before_the_timeout_is_recorded(app, start_worker, diary):
    start_worker(sample_jobs, **BRISK)
    ways = "wait_for_a_subprocess", "wait_for_a_new_session", "leave_a_subprocess_and_sit_in_c_code"

    for count, way in enumerate(ways, start=1):
        job = app.dispatch(Misbehave(way), timeout=0.5, max_attempts=1)
        assert error_types(once_it_is("buried", app, job)) == ["JobTimeout"]
        assert is_gone(diary.wait_for("child", count)[-1].child), way


@pytest.mark.databases("sqlite")
def test_a_retry_never_overlaps_the_attempt_that_timed_out(app, start_worker, diary):
    start_worker(sample_jobs, "--workers", 2, max_execution_time=LIMIT, **BRISK)
    job = app.dispatch(Misbehave("swallow_everything"), max_attempts=2)

    first, second = diary.wait_for("started", 2)

    assert is_gone(first.pid)
    assert (first.attempt, second.attempt) == (1, 2)
    assert error_types(once_it_is("buried", app, job)) == ["JobTimeout"] * 2


@pytest.mark.databases("sqlite")
def test_neighbours_are_spared_when_the_job_gives_way(app, start_worker, diary):
    neighbours = [Held.dispatch("thread"), AsyncHeld.dispatch("task")]
    late = [app.dispatch(kind("late"), timeout=LIMIT, max_attempts=1) for kind in (Held, AsyncHeld)]
    start_worker(sample_jobs, "--concurrency", 4, kill_grace=600)

    for job in late:
        [error] = once_it_is("buried", app, job).errors
        assert (error.type, error.message) == ("JobTimeout", "it ran for longer than 0.3 s")
    diary.signal("thread")
    diary.signal("task")

    assert {job.result(timeout=60) for job in neighbours} == {diary.entries()[0].pid}
    assert len(diary.entries("started")) == 4


def test_a_kill_costs_neighbours_no_attempt_but_buries_a_last_one(app, start_worker, diary):
    neighbour = Held.dispatch("neighbour")
    last = app.dispatch(Held("last"), max_attempts=1)
    start_worker(sample_jobs, "--concurrency", 3, **BRISK)
    diary.wait_for("started", 2)

    blocked = app.dispatch(Misbehave("read_a_silent_socket"), timeout=LIMIT, max_attempts=1)

    assert error_types(once_it_is("buried", app, blocked)) == ["JobTimeout"]
    assert error_types(once_it_is("buried", app, last)) == ["WorkerLost"]
    diary.signal("neighbour")
    record = once_it_is("completed", app, neighbour)
    assert (record.attempts, record.errors) == (1, [])
    assert names(diary.entries("started")).count("last") == 1


def test_cancel_and_bury_stop_a_running_job(app, start_worker, diary):
    start_worker(sample_jobs, **BRISK)
    jobs = [Held("plain"), AsyncHeld("async"), Misbehave("sit_in_c_code")]

    for count, job in enumerate(jobs, start=1):
        handle = app.dispatch(job)
        diary.wait_for("started", count)
        assert handle.cancel()
        assert once_it_is("cancelled", app, handle).errors == []
    assert is_gone(diary.entries("started")[-1].pid)

    handle = app.dispatch(Held("buried"), max_attempts=1)
    diary.wait_for("started", 4)
    app.bury(handle)
    assert error_types(once_it_is("buried", app, handle)) == ["Bury"]
    [failed] = diary.wait_for("failed")
    assert (failed.name, failed.message) == ("buried", "Bury: buried by hand")
    assert len(diary.entries("started")) == 4


@pytest.mark.databases("sqlite")
def test_a_subprocess_among_neighbours_holds_the_outcome_back(app, start_worker, diary):
    neighbour = Held.dispatch("neighbour")
    late = app.dispatch(AsyncMisbehave("await_a_subprocess"), timeout=0.5, max_attempts=1)
    start_worker(sample_jobs, "--concurrency", 2, kill_grace=600)
    [child] = diary.wait_for("child")
    diary.wait_for("stopped")

    wait_until(lambda: Quick.dispatch().result(timeout=60) != child.pid)  # a new process takes over
    assert late.status() == "processing"
    diary.signal("neighbour")

    assert error_types(once_it_is("buried", app, late)) == ["JobTimeout"]
    assert is_gone(child.child)
    assert neighbour.result(timeout=60) == child.pid
