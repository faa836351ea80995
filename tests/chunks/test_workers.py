"""Chunks on real workers, which race, crash and are stopped."""

import pytest

from harness.waiting import wait_until
from tests.chunks import chunked_jobs
from tests.chunks.chunked_jobs import Item, Locked

pytestmark = pytest.mark.slow


def statuses(app, ids):
    wait_until(lambda: not (app.stats()["pending"] or app.stats()["processing"]))
    return [app.job(job_id).status for job_id in ids]


def test_racing_workers_run_each_job_once(app, start_worker, calls):
    for _ in range(2):
        start_worker(chunked_jobs, "--concurrency=2")
    wait_until(lambda: len(app.workers()) == 2)
    limits = [{}, {"concurrency_group": "index", "concurrency_limit": 1}, {}]
    for number in range(200):
        job = (Locked if number % 3 == 2 else Item)(number)
        app.dispatch(job, chunk_size=7, chunk_wait=0.3, **limits[number % 3])

    wait_until(lambda: app.stats()["completed"] == 200)

    assert sorted(number for call in calls() for number in call) == list(range(200))
    assert max(map(len, calls())) == 7
    assert all(len({number % 3 for number in call}) == 1 for call in calls())


@pytest.mark.parametrize(("does", "options"), [("crash", {}), ("hang", {"timeout": 1})])
def test_a_poisonous_job_does_not_bury_the_rest(app, start_worker, calls, does, options):
    jobs = [Item(0), Item(1, does), Item(2)]
    ids = [app.dispatch(job, max_attempts=2, **options).id for job in jobs]
    start_worker(chunked_jobs)

    assert statuses(app, ids) == ["completed", "buried", "completed"]
    assert sorted(calls()) == [[0], [0, 1, 2], [1], [2]]


def test_a_crash_buries_a_whole_chunk_of_last_attempts(app, start_worker, diary):
    ids = [app.dispatch(Item(n, "succeed" if n else "crash"), max_attempts=1).id for n in range(6)]
    start_worker(chunked_jobs, "--workers=1", "--concurrency=1")

    assert statuses(app, ids) == ["buried"] * 3 + ["completed"] * 3
    assert [hook.error for hook in diary.wait_for("failed", 3)] == ["WorkerLost"] * 3


def test_the_jobs_of_a_dead_worker_retry_alone(app, start_worker, diary, calls, advance):
    ids = app.batch(Item(number, "wait") for number in range(3))
    worker = start_worker(chunked_jobs)
    diary.wait_for("chunk")
    worker.kill()
    diary.signal("go")
    advance(app, 600)

    assert app.recover() == 3
    app.flush()

    assert statuses(app, ids) == ["completed"] * 3
    assert calls() == [[0, 1, 2], [0], [1], [2]]


def test_cancelling_one_job_lets_its_chunk_run_on(app, start_worker, diary):
    ids = app.batch(Item(number, "wait") for number in range(3))
    start_worker(chunked_jobs)
    diary.wait_for("chunk")

    app.cancel(ids[0])
    diary.signal("go")

    assert statuses(app, ids) == ["completed"] * 3


def test_cancelling_every_job_stops_the_chunk(app, start_worker, diary):
    ids = app.batch(Item(number, "hang") for number in range(3))
    start_worker(chunked_jobs)
    diary.wait_for("chunk")

    for job_id in ids:
        app.cancel(job_id)

    assert statuses(app, ids) == ["cancelled"] * 3


def test_a_shutdown_hands_back_every_job(app, start_worker, diary):
    ids = app.batch(Item(number, "wait") for number in range(3))
    worker = start_worker(chunked_jobs, shutdown_grace=0)
    diary.wait_for("chunk")

    assert worker.stop() == 0
    assert [app.job(job_id).status for job_id in ids] == ["pending"] * 3
    diary.signal("go")
    assert app.flush() == 3
