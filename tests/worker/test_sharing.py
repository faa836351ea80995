"""Many processes on one database."""

import os
import subprocess
import sys
import time
from contextlib import closing

import pytest

from harness.databases import connect
from harness.waiting import wait_until
from harness.worker_process import ROOT
from tests.worker import sample_jobs
from tests.worker.producers import EACH
from tests.worker.watching import names

LOCK_JOBS = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "LOCK TABLE queuety_jobs",
    "mysql": "LOCK TABLES queuety_jobs WRITE",
}
HOLD_FOR = 10  # longer than one statement waits for a lock, and than sqlite3's usual 5 s


@pytest.fixture
def start_producer(database_url, diary):
    producers = []

    def start(name):
        command = [sys.executable, "-m", "tests.worker.producers", name]
        environment = {**os.environ, "QUEUETY_DATABASE_URL": database_url}
        producers.append(subprocess.Popen(command, env=environment, cwd=ROOT))
        return producers[-1]

    yield start
    for producer in producers:
        producer.kill()
        producer.wait()


def test_forked_processes_all_dispatch(app, database_kind, database_url, start_producer):
    assert start_producer("across_forks").wait(90) == 0

    assert len({job.payload["name"] for job in app.jobs(limit=1000)}) == 7 * EACH
    if database_kind == "sqlite":
        with closing(connect(database_url)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.slow
@pytest.mark.empty_database
def test_a_crowd_starts_on_an_empty_database_and_outwaits_a_stranger(
    app, database_kind, database_url, start_producer, start_worker, diary
):
    producers = [start_producer("in_two_rounds") for _ in range(8)]
    workers = [start_worker(sample_jobs) for _ in range(8)]
    diary.signal("first")
    diary.wait_for("ran", 8 * EACH)

    with closing(connect(database_url)) as stranger:
        stranger.cursor().execute(LOCK_JOBS[database_kind])
        diary.signal("second")
        diary.wait_for("beginning second", 8)
        time.sleep(HOLD_FOR)

    assert [producer.wait(90) for producer in producers] == [0] * 8
    wait_until(lambda: app.stats()["completed"] == 16 * EACH and len(app.workers()) == 8)
    ran = names(diary.entries("ran"))
    assert len(ran) == len(set(ran)) == 16 * EACH
    for worker in workers:
        assert worker.is_running
        assert "WARNING" not in worker.log and "ERROR" not in worker.log
