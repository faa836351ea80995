"""Last attempts are claimed for free slots only, also by a worker that runs two cycles at once."""

import random

import pytest

from harness.databases import run_sql
from harness.proxy import Proxy
from harness.waiting import wait_until
from queuety.store.jobs.states import State
from tests.limits import limited_jobs
from tests.limits.limited_jobs import Hold, Named, Span

pytestmark = pytest.mark.databases("postgresql", "mysql")

COUNT_CLAIMED = f"SELECT count(*) FROM queuety_jobs WHERE state = {State.PROCESSING}"
SLOTS = 6
FLAGS = "--workers=2", "--concurrency=3"


def dispatch_once_each(app, jobs):
    return app.batch(app.pending(job).max_attempts(1) for job in jobs)


def test_no_more_are_claimed_than_there_are_slots(app, database_url, start_worker, diary):
    chance, most = random.Random(1), 0
    dispatch_once_each(app, [Span(seconds=chance.random() / 100) for _ in range(300)])
    start_worker(limited_jobs, *FLAGS)

    def count_claimed():
        nonlocal most
        [(claimed,)] = run_sql(database_url, COUNT_CLAIMED)
        most = max(most, claimed)
        return app.stats()["completed"] == 300

    wait_until(count_claimed)

    assert most == SLOTS
    assert [span.attempt for span in diary.entries("span")] == [1] * 300


@pytest.mark.parametrize("delivered", [True, False])
def test_each_runs_once_though_commits_are_lost(app, database_url, start_worker, diary, delivered):
    dispatch_once_each(app, map(Named, range(300)))
    with Proxy(database_url) as proxy:
        start_worker(limited_jobs, *FLAGS, database_url=proxy.url, stale_timeout=600)
        for count in (10, 40):
            diary.wait_for("ran", count)
            assert proxy.cut_at_commit(delivered).wait(60)
        wait_until(lambda: app.stats()["completed"] == 300)

    assert sorted(entry.name for entry in diary.entries("ran")) == list(range(300))


def test_none_is_claimed_past_a_pause(app, start_worker, diary):
    dispatch_once_each(app, [*map(Named, range(20)), Hold(), Named("late")])
    start_worker(limited_jobs, worker_sleep=60)
    diary.wait_for("hold")

    app.pause("default")
    diary.signal("hold")
    wait_until(lambda: app.stats()["completed"] == 21)

    assert (app.stats()["pending"], len(diary.entries("ran"))) == (1, 20)
