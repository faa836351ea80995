"""Streams on real workers, which crash, stall and run side by side."""

import os
import signal

import psutil

from harness.waiting import wait_until
from tests.streams import emitting_jobs
from tests.streams.emitting_jobs import chorus, count, pause_between


def test_items_arrive_while_the_job_runs_and_outlive_its_process(app, start_worker, diary):
    paused, crashing = pause_between.dispatch("go"), count.dispatch(5, "crash")
    start_worker(emitting_jobs, "--concurrency", 1)
    reader = paused.stream(timeout=60)

    assert (next(reader).data, paused.status()) == ("before", "processing")
    diary.signal("go1")
    assert [item.data for item in reader] == ["after"]
    seen = [(item.attempt, item.data) for item in crashing.stream(timeout=60)]
    assert seen == [(1, 0), (1, 1), (1, 2), (2, 3), (2, 4)]


def test_a_live_reader_misses_nothing_of_steps_on_several_workers(app, start_worker):
    for _ in range(2):
        start_worker(emitting_jobs, "--concurrency", 2)
    wait_until(lambda: len(app.workers()) == 2)
    items = list(chorus.dispatch(8, 100).stream(timeout=60))

    assert [item.id for item in items] == list(range(1, 801))
    for job_id in {item.job_id for item in items}:
        assert [item.data for item in items if item.job_id == job_id] == list(range(100))


def test_a_worker_that_was_taken_for_dead_adds_nothing(make_app, start_worker, diary):
    app = make_app(stale_timeout=1)
    with app.activate():
        handle = pause_between.dispatch("go")
    stalled = start_worker(emitting_jobs, stale_timeout=1)
    reader = handle.stream(timeout=60)
    next(reader)

    def freeze(tx):  # in a write of ours, so that on SQLite it cannot be in one of its own
        os.kill(stalled.pid, signal.SIGSTOP)
        threads = psutil.Process(stalled.pid).threads()
        wait_until(lambda: all(psutil.Process(t.id).status() == "stopped" for t in threads))

    app._core.store.write(freeze)
    diary.signal("go1")
    diary.wait_for("resumed")  # its item waits in the pipe
    wait_until(app.recover)
    os.kill(stalled.pid, signal.SIGCONT)
    diary.signal("go2")

    assert [(item.attempt, item.data) for item in reader] == [(2, "before"), (2, "after")]
