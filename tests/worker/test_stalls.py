"""What is stuck holds up nothing else, and does not stay silent."""

import os
import signal
import time

import pytest

from harness.processes import is_gone
from harness.waiting import wait_until
from queuety import Job, ResultTimeout
from queuety.dispatch import handle
from tests.worker import sample_jobs
from tests.worker.sample_jobs import Nothing, Quick
from tests.worker.watching import BRISK, error_types, names, once_it_is

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite")]


@pytest.fixture
def dispatch_unknown(app, monkeypatch):
    """Dispatches by name, as a process does that has not imported the class."""

    def dispatch(cls, payload=None, **options):
        with monkeypatch.context() as patch:
            patch.setattr(app._core.registry, "find", lambda name: None)
            return app.dispatch(f"{cls.__module__}.{cls.__name__}", payload, **options)

    return dispatch


def test_a_constructor_that_hangs_holds_up_no_other_job(app, start_worker, diary, dispatch_unknown):
    slow = dispatch_unknown(sample_jobs.Unbuildable, {"name": "wait_for_a_signal"}, max_attempts=1)
    start_worker(sample_jobs, "--concurrency", 2)
    diary.wait_for("building")

    assert Quick.dispatch().result(timeout=60)

    diary.signal("go")
    assert once_it_is("completed", app, slow).attempts == 1


def test_a_constructor_is_timed_and_cannot_kill_the_worker(app, start_worker, dispatch_unknown):
    expected = {
        "read_a_silent_socket": "JobTimeout",
        "sit_in_c_code": "JobTimeout",
        "exit_at_once": "WorkerLost",
        "break_down": "PayloadError",
    }
    jobs = {
        name: dispatch_unknown(sample_jobs.Unbuildable, {"name": name}, timeout=0.5, max_attempts=1)
        for name in expected
    }

    assert start_worker(sample_jobs, "--burst", **BRISK).wait() == 0

    assert {name: error_types(app.job(job))[0] for name, job in jobs.items()} == expected


def test_a_shutdown_in_a_constructor_spends_no_attempt(app, start_worker, diary, dispatch_unknown):
    job = dispatch_unknown(sample_jobs.Unbuildable, {"name": "wait_for_a_signal"}, max_attempts=1)
    worker = start_worker(sample_jobs, shutdown_grace=0)
    diary.wait_for("building")

    worker.signal(signal.SIGTERM)

    assert (worker.wait(), job.status(), app.job(job).attempts) == (0, "pending", 0)


def test_classes_dispatched_by_name_keep_their_order(app, start_worker, diary, dispatch_unknown):
    app.batch([Nothing()] * 200)  # so that jobs are claimed ahead
    for number in range(40):
        if number % 4:
            dispatch_unknown(Quick, {"name": str(number)})
        else:
            Quick.dispatch(str(number))

    assert start_worker(sample_jobs, "--burst").wait() == 0

    assert names(diary.entries("ran")) == [str(number) for number in range(40)]


def test_a_job_that_waits_for_its_own_slot_says_so(app, monkeypatch, caplog):
    monkeypatch.setattr(handle, "WARN_OF_WAIT_AFTER", 0.05)

    class Waits(Job):
        def handle(self):
            with pytest.raises(ResultTimeout):
                Nothing.dispatch().result(timeout=0.5)

    job = Waits.dispatch()
    app.flush()

    assert job.status() == "completed"
    assert f"in result() for job {job.id + 1}, which is waiting for a free worker" in caplog.text


def test_a_stuck_executor_gets_no_more_jobs_until_it_responds(app, start_worker):
    start_worker(sample_jobs)
    executor = Quick.dispatch().result(timeout=60)
    os.kill(executor, signal.SIGSTOP)
    job = Quick.dispatch()

    def stays_pending():
        return all(time.sleep(0.05) or job.status() == "pending" for _ in range(12))

    wait_until(stays_pending)

    os.kill(executor, signal.SIGCONT)
    assert job.result(timeout=60) == executor


def test_an_executor_that_stays_stuck_with_no_job_is_replaced(app, start_worker):
    worker = start_worker(sample_jobs, stale_timeout=2, **BRISK)
    executor = Quick.dispatch().result(timeout=60)
    os.kill(executor, signal.SIGSTOP)

    assert once_it_is("completed", app, Quick.dispatch()).attempts == 1

    wait_until(lambda: is_gone(executor))
    assert "has started no job for" in worker.log
