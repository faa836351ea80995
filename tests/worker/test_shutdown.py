import os
import signal
import time

import pytest

from harness.processes import is_alive
from harness.waiting import wait_until
from tests.worker import sample_jobs
from tests.worker.sample_jobs import AsyncHeld, Held, Misbehave, Nothing, Quick
from tests.worker.watching import error_types, names


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
def test_a_signal_to_every_process_lets_running_jobs_finish(app, start_worker, diary, number):
    app.batch([Nothing()] * 200)  # so that the backlog is claimed ahead
    running = [Held.dispatch("go"), AsyncHeld.dispatch("go")]
    backlog = app.batch([Held("backlog")] * 50)
    worker = start_worker(sample_jobs, "--concurrency", 2)
    diary.wait_for("started", 2)

    for process in worker.family():
        os.killpg(process.pid, number)
    worker.wait_for_log("Stopping")
    wait_until(lambda: app.stats()["processing"] == 2)
    diary.signal("go")

    assert worker.wait() == 0
    assert [job.status() for job in running] == ["completed"] * 2
    assert names(diary.entries("started")) == ["go"] * 2
    assert {(app.job(job).status, app.job(job).attempts) for job in backlog} == {("pending", 0)}
    assert app.workers() == []


def test_after_the_grace_jobs_go_back_unspent_but_for_a_last_attempt(app, start_worker, diary):
    jobs = [Held("thread"), AsyncHeld("task"), Misbehave("swallow_everything")]
    unspent = [app.dispatch(job) for job in jobs]
    last = app.dispatch(Held("last"), max_attempts=1)
    worker = start_worker(sample_jobs, "--concurrency", 4, shutdown_grace=0.1, kill_grace=0.5)
    diary.wait_for("started", 4)
    family = worker.family()

    assert worker.stop() == 0

    assert not any(map(is_alive, family))
    for record in map(app.job, unspent):
        assert (record.status, record.attempts, record.errors) == ("pending", 0, [])
        app.cancel(record.id)
    assert (last.status(), error_types(app.job(last))) == ("buried", ["WorkerLost"])
    app.flush()
    assert [(hook.name, hook.type) for hook in diary.entries("failed")] == [("last", "WorkerLost")]


@pytest.mark.databases("sqlite")
def test_a_second_signal_hurries_it(app, start_worker, diary):
    job = Misbehave.dispatch("leave_a_subprocess_and_sit_in_c_code")
    worker = start_worker(sample_jobs, shutdown_grace=600, kill_grace=600)
    diary.wait_for("child")
    family = worker.family()

    worker.signal(signal.SIGTERM)
    worker.wait_for_log("Stopping")
    worker.signal(signal.SIGINT)

    assert worker.wait() == 0
    assert (job.status(), app.job(job).attempts) == ("pending", 0)
    assert not any(map(is_alive, family))


@pytest.mark.databases("sqlite")
def test_a_signal_that_a_wrapper_repeats_is_not_a_second_one(app, start_worker, diary):
    job = Held.dispatch("go")
    worker = start_worker(sample_jobs)
    diary.wait_for("started")

    worker.signal(signal.SIGTERM)
    time.sleep(0.002)  # or the kernel would merge the two
    worker.signal(signal.SIGTERM)
    worker.wait_for_log("Stopping")
    time.sleep(0.3)  # in which a hurried worker would stop the job
    diary.signal("go")

    assert (worker.wait(), job.status()) == (0, "completed")


def test_stopping_in_the_thick_of_a_backlog_runs_each_job_once(app, start_worker, diary):
    app.batch(Quick(str(number)) for number in range(2000))
    worker = start_worker(sample_jobs, "--workers", 2, "--concurrency", 2)
    diary.wait_for("ran", 100)

    assert worker.stop() == 0

    ran, stats = names(diary.entries("ran")), app.stats()
    assert len(ran) == len(set(ran)) == stats["completed"] == 2000 - stats["pending"]
    assert all(job.attempts == 0 for job in app.jobs(status="pending", limit=2000))


@pytest.mark.databases("sqlite")
def test_a_closed_terminal_stops_the_worker_gracefully(app, start_worker, diary):
    job = Held.dispatch("go")
    earlier = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    worker = start_worker(sample_jobs)
    signal.signal(signal.SIGHUP, earlier)
    diary.wait_for("started")

    for process in worker.family():
        process.send_signal(signal.SIGHUP)
    worker.wait_for_log("Stopping")
    time.sleep(0.2)  # so that the next is no echo of the first, and would hurry if it could
    worker.signal(signal.SIGHUP)
    diary.signal("go")

    assert (worker.wait(), job.status()) == (0, "completed")


@pytest.mark.databases("sqlite")
def test_a_worker_under_nohup_outlives_its_terminal(app, start_worker):
    earlier = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    worker = start_worker(sample_jobs)
    signal.signal(signal.SIGHUP, earlier)
    executor = Quick.dispatch().result(timeout=60)

    for process in worker.family():
        process.send_signal(signal.SIGHUP)

    assert Quick.dispatch().result(timeout=60) == executor
    assert "Stopping" not in worker.log
