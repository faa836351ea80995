from collections import Counter

import pytest

from harness.processes import is_gone
from harness.waiting import wait_until
from queuety import Priority
from tests.worker import sample_jobs
from tests.worker.sample_jobs import AsyncHeld, Held, Misbehave, Nothing, Quick
from tests.worker.watching import names


@pytest.mark.databases("sqlite")
def test_workers_times_concurrency_jobs_run_at_once_and_no_more(app, start_worker, diary):
    jobs = app.batch([Held("go"), AsyncHeld("go")] * 5)
    start_worker(sample_jobs, "--workers", 2, "--concurrency", 3)

    started = diary.wait_for("started", 6)

    assert list(Counter(entry.pid for entry in started).values()) == [3, 3]
    assert app.stats()["processing"] == 6
    diary.signal("go")
    wait_until(lambda: app.stats()["completed"] == len(jobs))


def test_jobs_run_by_queue_then_priority_then_age(app, start_worker, diary):
    app.dispatch(Quick("6"), queue="last", priority=Priority.URGENT)
    app.dispatch(Quick("5"), queue="unnamed")
    app.dispatch(Quick("4"), queue="other", priority=Priority.HIGH)
    app.dispatch(Quick("3"), queue="first", priority=Priority.LOW)
    app.dispatch(Quick("1"), queue="first")
    app.dispatch(Quick("2"), queue="first")
    app.dispatch(Quick("not due"), queue="first", delay=3600)
    app.dispatch(Quick("paused"), queue="paused")
    app.pause("paused")

    assert start_worker(sample_jobs, "--burst", "--queue", "first, *, last").wait() == 0

    assert names(diary.entries()) == list("123456")


def test_pause_lets_the_running_job_finish_and_holds_the_rest(app, start_worker, diary):
    running, behind = Held.dispatch("go"), Quick.dispatch()
    start_worker(sample_jobs, "--queue", "default,other")
    diary.wait_for("started")

    app.pause("default")
    diary.signal("go")

    assert running.result(timeout=60) == app.dispatch(Quick(), queue="other").result(timeout=60)
    assert (behind.status(), app.job(behind).attempts) == ("pending", 0)
    app.resume("default")
    assert behind.result(timeout=60)


@pytest.mark.databases("sqlite")
def test_once_runs_one_job_with_its_hook_or_none(app, start_worker, diary):
    failing = app.dispatch(Misbehave("break_down"), max_attempts=1)
    second = Quick.dispatch()

    assert start_worker(sample_jobs, "--once", "--concurrency", 4).wait() == 0
    assert start_worker(sample_jobs, "--once", "--queue", "empty").wait() == 0

    assert (failing.status(), second.status()) == ("buried", "pending")
    assert diary.events() == ["started", "failed"]


@pytest.mark.databases("sqlite")
def test_a_process_is_replaced_after_so_many_jobs(app, start_worker, diary):
    app.batch([Quick()] * 25)

    assert start_worker(sample_jobs, "--burst", worker_max_jobs=10).wait() == 0

    assert list(Counter(entry.pid for entry in diary.entries()).values()) == [10, 10, 5]


@pytest.mark.databases("sqlite")
def test_a_process_past_its_memory_is_replaced_after_its_jobs(app, start_worker, diary):
    running = Held.dispatch("first")
    Misbehave.dispatch("grow")
    worker = start_worker(sample_jobs, "--concurrency", 2, worker_max_memory=150)
    worker.wait_for_log("Replacing an executor")

    app.batch([Held("later")] * 2)
    old, _, new = sorted(diary.wait_for("started", 3), key=lambda entry: entry.name)

    assert new.pid != old.pid
    assert app.stats()["processing"] == 2  # the two processes share the concurrency
    diary.signal("first")
    assert running.result(timeout=60) == old.pid
    wait_until(lambda: is_gone(old.pid))
    assert diary.wait_for("started", 4)[-1].pid == new.pid


def test_jobs_claimed_behind_a_long_one_go_elsewhere_unspent(app, start_worker, diary):
    app.batch([Nothing()] * 500 + [Held("long")] + [Quick()] * 200)
    start_worker(sample_jobs)
    [long] = diary.wait_for("started")

    wait_until(lambda: app.stats()["processing"] == 1)

    assert app.flush() == 200
    assert long.pid not in {entry.pid for entry in diary.entries("ran")}
    assert {job.attempts for job in app.jobs(limit=1000)} == {1}
