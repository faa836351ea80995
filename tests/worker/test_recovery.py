"""Workers that live for less than `stale_timeout` recover a dead one's jobs between them."""

import time

import pytest

from harness.proxy import Proxy
from harness.waiting import wait_until
from queuety.testing import Clock
from tests.worker import sample_jobs
from tests.worker.sample_jobs import Held, Nothing
from tests.worker.watching import STALE_SOON, error_types


def job_of_a_killed_worker(start_worker, diary, **settings):
    job = Held.dispatch("go")
    killed = start_worker(sample_jobs, **settings)
    diary.wait_for("started")
    killed.kill()
    diary.signal("go")
    return job


@pytest.mark.databases("sqlite")
def test_runs_of_once_on_a_busy_queue_recover_a_dead_worker(app, start_worker, diary):
    job = job_of_a_killed_worker(start_worker, diary, **STALE_SOON)

    def is_done_after_another_run():
        Nothing.dispatch()
        assert start_worker(sample_jobs, "--once", stale_timeout=600).wait() == 0
        return job.status() == "completed"

    wait_until(is_done_after_another_run)
    assert error_types(app.job(job)) == ["WorkerLost"]
    assert app.workers() == []


def test_a_flush_recovers_a_whole_timeout_after_another_found_the_worker_overdue(
    app, start_worker, diary
):
    job = job_of_a_killed_worker(start_worker, diary, **STALE_SOON)
    wait_until(lambda: not app.workers()[0].alive)
    first_flush_at = time.monotonic()

    wait_until(app.flush)

    assert time.monotonic() - first_flush_at >= STALE_SOON["stale_timeout"]
    assert (job.status(), error_types(app.job(job))) == ("completed", ["WorkerLost"])


@pytest.mark.databases("sqlite")
def test_a_test_clock_makes_no_worker_look_dead(app, start_worker, diary):
    job = Held.dispatch("go")
    start_worker(sample_jobs, stale_timeout=600)
    diary.wait_for("started")

    with Clock(app) as clock:
        for _ in range(3):
            clock.advance(86400)
            assert (app.flush(), job.status()) == (0, "processing")


@pytest.mark.databases("postgresql", "mysql")
def test_a_worker_that_is_slow_to_come_back_from_each_outage_keeps_its_job(
    app, database_url, start_worker, diary
):
    def is_alive():
        return app.workers()[0].alive

    job = Held.dispatch("go")
    with Proxy(database_url) as proxy:
        worker = start_worker(sample_jobs, database_url=proxy.url, stale_timeout=3)
        diary.wait_for("started")
        for _ in range(2):
            proxy.silence()
            proxy.cut()
            wait_until(lambda: not is_alive())
            app.flush()
            proxy.restore()
            wait_until(is_alive)
        diary.signal("go")
        job.result(timeout=60)

    assert app.job(job).attempts == 1
    assert "taken for dead" not in worker.log
