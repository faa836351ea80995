"""Stopping a job that runs in the caller's own process."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.worker.sample_jobs import AsyncHeld, Held, Quick
from tests.worker.watching import error_types


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("in_thread", [False, True], ids=["main thread", "another thread"])
def test_a_flush_enforces_timeouts(app, diary, in_thread):
    jobs = [app.dispatch(kind("late"), timeout=0.05, max_attempts=1) for kind in (Held, AsyncHeld)]

    with ThreadPoolExecutor(1) as thread:
        assert (thread.submit(app.flush).result() if in_thread else app.flush()) == 2

    assert [error_types(app.job(job)) for job in jobs] == [["JobTimeout"]] * 2
    assert [hook.type for hook in diary.entries("failed")] == ["JobTimeout"] * 2


def test_a_timeout_in_a_thread_leaves_a_debugger_or_coverage_able_to_go_on(tmp_path):
    script = """
import sys, threading, time, queuety

app = queuety.Queuety("queue.db")

@app.handler("spin")
def spin(payload):
    while True:
        time.sleep(0.01)

job = app.dispatch("spin", timeout=0.05, max_attempts=1)
thread = threading.Thread(target=app.flush)
thread.start()
thread.join()
sys.settrace(lambda *_: None)
print(job.status())
"""
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, cwd=tmp_path, text=True, timeout=60) == "buried\n"


@pytest.mark.databases("sqlite")
def test_a_flush_outwaits_a_job_that_it_cannot_kill(make_app, diary):
    app = make_app(kill_grace=0)

    @app.handler("stubborn", timeout=0.05, max_attempts=1)
    def stubborn(payload):
        with suppress(BaseException):
            time.sleep(600)
        time.sleep(0.2)

    late, behind = app.dispatch("stubborn"), app.dispatch(Quick())

    assert app.flush() == 2
    assert (error_types(app.job(late)), behind.status()) == (["JobTimeout"], "completed")


def test_ctrl_c_hands_the_running_job_back(app):
    @app.handler("interrupted")
    def interrupted(payload):
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(600)

    job = app.dispatch("interrupted")
    earlier = signal.signal(
        signal.SIGINT, signal.default_int_handler
    )  # a shell may have ignored it
    try:
        with pytest.raises(KeyboardInterrupt):
            app.flush()
    finally:
        signal.signal(signal.SIGINT, earlier)

    assert (job.status(), app.job(job).attempts) == ("pending", 0)


@pytest.mark.databases("sqlite")
def test_a_middleware_cannot_call_a_stopped_job_again(make_app):
    def try_thrice(job, next):
        for _ in range(3):
            with suppress(BaseException):
                return next(job)
        return None

    app, calls = make_app(middleware=[try_thrice]), []
    app.register("slow", lambda payload: calls.append(1) or time.sleep(1))
    job = app.dispatch("slow", timeout=0.3, max_attempts=1)

    app.flush()

    assert (error_types(app.job(job)), calls) == (["JobTimeout"], [1])
