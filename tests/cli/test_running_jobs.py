import json
import signal
import subprocess
import sys

import pytest

from harness.processes import family_of, kill_all, kill_family
from harness.waiting import wait_until
from queuety import Queuety

pytestmark = pytest.mark.slow


@pytest.fixture
def queue(project):
    with Queuety(project / "queuety.db") as app:
        yield app


def test_flush_runs_the_queues_it_is_given_or_else_all(shell, queue):
    first, second = (queue.dispatch("jobs.Add", {"a": 2}, queue=name) for name in "ab")
    assert shell("flush", "--app=jobs", "--queue=b").output == "Ran 1 attempt.\n"
    assert (first.status(), second.result()) == ("pending", 3)
    assert shell("flush", "--app=jobs").output == "Ran 1 attempt.\n"
    assert first.result() == 3


def test_once_runs_one_job_and_burst_the_rest(shell, queue):
    queue.batch([{"handler": "greet"}] * 3)
    assert shell("work", "--app=jobs", "--once").status == 0
    assert queue.stats()["completed"] == 1
    outcome = shell("work", "--app=jobs:app", "--burst", "--concurrency=2", "--log-format=json")
    assert outcome.status == 0
    assert queue.stats()["completed"] == 3
    assert all("message" in json.loads(line) for line in outcome.err.splitlines())


@pytest.fixture
def reloader(project):
    command = [sys.executable, "-m", "queuety", "work", "--app=jobs", "--reload"]
    with (project / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=project, stderr=log)
    yield process
    if process.poll() is None:
        kill_family(process.pid)
        process.wait()
    print((project / "log").read_text())


def test_reload_follows_the_code_through_a_syntax_error(reloader, project, queue):
    source = (project / "jobs.py").read_text()
    assert queue.dispatch("greet").result(timeout=60) == "hello"
    (project / "jobs.py").write_text("def broken(")
    wait_until(lambda: "starts again when a file changes" in (project / "log").read_text())
    (project / "jobs.py").write_text(source.replace("hello", "good day"))
    assert queue.dispatch("greet").result(timeout=60) == "good day"
    reloader.send_signal(signal.SIGINT)
    assert reloader.wait(60) == 0
    assert not any(worker.alive for worker in queue.workers())


def test_the_worker_does_not_outlive_its_reloader(reloader, queue):
    queue.dispatch("greet").result(timeout=60)
    family = family_of(reloader.pid)
    reloader.kill()
    reloader.wait()
    try:
        wait_until(lambda: not queue.workers())
    finally:
        kill_all(family)
