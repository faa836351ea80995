"""A listener cannot harm a job, however long it takes."""

import signal

import pytest

from tests.worker.sample_jobs import AsyncHeld, Misbehave, Quick
from tests.worker.watching import BRISK, error_types, names, once_it_is

pytestmark = pytest.mark.databases("sqlite")

APP = "tests.worker.listening_app"


def test_a_slow_listener_does_not_count_against_the_timeout(app, start_worker, diary):
    diary.signal("go")
    jobs = [
        app.dispatch(job, queue=f"{event}.dawdle", timeout=1)
        for event in ("started", "completed")
        for job in (Quick(), AsyncHeld("go"))
    ]

    assert start_worker(APP, "--burst", "--queue=*", "--concurrency", 4, **BRISK).wait() == 0

    assert [(job.status(), app.job(job).attempts) for job in jobs] == [("completed", 1)] * 4
    assert sorted(names(diary.entries("heard"))) == ["completed"] * 4 + ["started"] * 4


def test_a_listener_that_hangs_is_stopped_and_the_job_keeps_its_outcome(app, start_worker, diary):
    ways = "read_a_silent_socket", "sit_in_c_code", "exit_at_once"
    queues = ["started.read_a_silent_socket", *(f"completed.{way}" for way in ways)]
    jobs = [app.dispatch(Quick(), queue=queue, timeout=60) for queue in queues]
    broken = app.dispatch(
        Misbehave("break_down"), queue="failed.exit_at_once", timeout=60, max_attempts=1
    )

    worker = start_worker(APP, "--queue=*", max_execution_time=0.3, **BRISK)

    assert error_types(once_it_is("buried", app, broken)) == ["ValueError"]
    assert [once_it_is("completed", app, job).attempts for job in jobs] == [1] * 4
    assert len(diary.entries("ran")) == 4
    assert f"A callback for job {jobs[0].id} was stopped: it ran for longer than 0.3" in worker.log


def test_a_listener_does_not_block_the_event_loop(app, start_worker, diary):
    diary.signal("first")
    app.dispatch(AsyncHeld("first"), queue="completed.read_a_silent_socket")
    start_worker(APP, "--queue=*", "--concurrency", 2)
    diary.wait_for("listening")

    assert AsyncHeld.dispatch("first").result(timeout=60)


@pytest.mark.parametrize("event", ["failed", "buried"])
def test_a_listener_that_hangs_in_the_supervisor_holds_up_no_job(app, start_worker, diary, event):
    app.dispatch(Misbehave("exit_at_once"), queue=f"{event}.wait_for_a_signal", max_attempts=1)
    worker = start_worker(APP, "--queue=*")
    diary.wait_for("listening")

    assert Quick.dispatch().result(timeout=60)

    worker.signal(signal.SIGTERM)
    worker.wait_for_log("Stopping")
    diary.signal("go")
    assert worker.wait() == 0
    assert {"failed", "buried"} <= set(names(diary.entries("heard")))
