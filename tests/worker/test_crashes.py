import os
import signal

import pytest

from harness.processes import is_alive, is_gone
from harness.waiting import wait_until
from tests.worker import sample_jobs
from tests.worker.sample_jobs import AsyncMisbehave, Held, Misbehave, Nothing, Quick
from tests.worker.watching import (
    BRISK,
    STALE_SOON,
    error_types,
    freeze_until_recovered,
    names,
    once_it_is,
)


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("concurrency", [1, 3])
def test_an_exit_or_an_interrupt_is_only_a_failed_attempt(app, start_worker, diary, concurrency):
    jobs = [
        (Misbehave("call_exit"), "SystemExit"),
        (Misbehave("raise_keyboard_interrupt"), "KeyboardInterrupt"),
        (Misbehave("raise_cancelled_error"), "CancelledError"),
        (AsyncMisbehave("exit_from_the_job"), "SystemExit"),
        (AsyncMisbehave("exit_from_a_task"), "SystemExit"),
        (AsyncMisbehave("cancel_own_task"), "CancelledError"),
    ]
    expected = {app.dispatch(job, max_attempts=2).id: [error] * 2 for job, error in jobs}

    assert start_worker(sample_jobs, "--burst", "--concurrency", concurrency, **BRISK).wait() == 0

    assert {job.id: error_types(job) for job in app.jobs(status="buried")} == expected
    assert len({entry.pid for entry in diary.entries()}) == 1


def test_a_job_that_kills_its_process_is_buried_and_harms_no_other(app, start_worker, diary):
    app.batch([Nothing()] * 200)  # so that the jobs behind it are claimed ahead
    killer = app.dispatch(Misbehave("kill_own_process"), max_attempts=2)
    quitter = app.dispatch(Misbehave("exit_at_once"), max_attempts=2)
    app.batch([Nothing()] * 50)

    assert start_worker(sample_jobs, "--burst", **BRISK).wait() == 0

    for job, how in (killer, "was killed by signal 9"), (quitter, "exited with status 0"):
        errors = [(error.type, error.message) for error in app.job(job).errors]
        assert errors == [("WorkerLost", f"its process {how}")] * 2
    assert [job.attempts for job in app.jobs(status="completed", limit=300)] == [1] * 250
    assert [entry.type for entry in diary.entries("failed")] == ["WorkerLost"] * 2


def test_another_worker_takes_over_from_a_killed_one(app, start_worker, diary):
    retried = Held.dispatch("retried")
    last = app.dispatch(Held("last"), max_attempts=1)
    killed = start_worker(sample_jobs, "--concurrency", 2, **STALE_SOON)
    diary.wait_for("started", 2)
    killed.kill()
    diary.signal("retried")

    assert start_worker(sample_jobs, "--burst", **STALE_SOON).wait() == 0

    record = app.job(retried)
    assert (record.status, record.attempts, error_types(record)) == ("completed", 2, ["WorkerLost"])
    assert (last.status(), error_types(app.job(last))) == ("buried", ["WorkerLost"])
    assert sorted(names(diary.entries("started"))) == ["last", "retried", "retried"]
    assert [(entry.name, entry.type) for entry in diary.entries("failed")] == [
        ("last", "WorkerLost")
    ]


def test_a_crash_buries_at_most_one_job_for_each_slot(app, start_worker, diary):
    app.batch([Nothing()] * 200)
    app.batch(job.pending("held").max_attempts(1) for job in [Held] + [Quick] * 20)
    killed = start_worker(sample_jobs, **STALE_SOON)
    diary.wait_for("started")
    killed.kill()

    wait_until(app.recover)

    assert (app.stats()["buried"], app.stats()["pending"]) == (1, 20)


@pytest.mark.databases("sqlite")
def test_children_never_outlive_their_supervisor(app, start_worker, diary):
    worker = start_worker(sample_jobs, "--workers", 2)
    Misbehave.dispatch("leave_a_subprocess_and_sit_in_c_code")
    diary.wait_for("child")
    family = worker.family()
    assert len(family) == 4

    worker.signal(signal.SIGKILL)

    wait_until(lambda: not any(map(is_alive, family)))


@pytest.mark.databases("sqlite")
def test_an_idle_executor_that_dies_is_replaced(app, start_worker):
    start_worker(sample_jobs)
    executor = Quick.dispatch().result(timeout=60)

    os.kill(executor, signal.SIGKILL)
    wait_until(lambda: is_gone(executor))

    assert once_it_is("completed", app, Quick.dispatch()).attempts == 1


def test_a_live_job_is_never_taken_away_even_if_it_hogs_the_interpreter(app, start_worker, diary):
    settings = {"stale_timeout": 2, **BRISK}
    job = Misbehave.dispatch("sit_in_c_code")
    start_worker(sample_jobs, **settings)
    diary.wait_for("started")
    started_at = app.job(job).started_at

    def has_outlasted_its_first_lease():
        assert app.recover() == 0
        return (app.workers()[0].seen_at - started_at).total_seconds() > 2

    wait_until(has_outlasted_its_first_lease)
    assert (job.status(), app.job(job).attempts) == ("processing", 1)


def test_a_frozen_worker_is_fenced_off_and_stops_its_jobs(app, make_app, start_worker, diary):
    finishing, running = Held.dispatch("finishing"), Held.dispatch("running")
    worker = start_worker(sample_jobs, "--concurrency", 2, stale_timeout=1.5, kill_grace=600)
    frozen_executor = diary.wait_for("started", 2)[0].pid
    app.pause("default")
    freeze_until_recovered(worker, make_app(database_timeout=1))
    diary.signal("finishing")
    diary.wait_for("finished")

    worker.signal(signal.SIGCONT)

    assert names(diary.wait_for("stopped")) == ["running"]
    diary.signal("running")
    app.resume("default")
    for job in finishing, running:
        record = once_it_is("completed", app, job)
        assert (record.attempts, error_types(record)) == (2, ["WorkerLost"])
        assert record.result != frozen_executor
    assert "taken for dead" in worker.log
