"""`--queue-order turns` serves the listed queues in turn."""

import pytest

from harness.waiting import wait_until
from queuety import OptionError
from queuety.jobs.attempts import Ending, Outcome
from queuety.jobs.offers import Offers
from queuety.store.fairness.worker_turns import WorkerTurns
from queuety.store.jobs.claim import Capacity, claim
from tests.fairness import tenant_jobs
from tests.fairness.tenant_jobs import Work

TURNS = ("--queue-order", "turns")
# A job that is claimed ahead may be taken back and overtaken. A last attempt is not claimed ahead.
EXACT = {"max_attempts": 1}


def ran(diary):
    return "".join(entry.name for entry in diary.entries("ran"))


@pytest.mark.parametrize("listed", ["a,b,c", "*", "a,empty,b,idle,c"])
def test_queues_are_served_in_turn(app, start_worker, diary, listed):
    for queue, count in (("a", 30), ("b", 5), ("c", 20)):
        app.batch([app.pending(Work(queue)).on_queue(queue).max_attempts(1) for _ in range(count)])

    assert start_worker(tenant_jobs, "--burst", "--queue", listed, *TURNS).wait() == 0

    assert ran(diary) == "abc" * 5 + "ac" * 15 + "a" * 10


def claimed_by(app, turns, most):
    queues = ["a", "empty", "b", "c"]
    got = app._core.store.write(claim, 1, queues, Capacity(most, most), {}, Offers(), turns)
    turns.advance(got.turns, [job.id for job in got.assignments])
    return got.assignments


def test_claims_of_any_size_keep_the_turns(app):
    for queue, count in (("a", 30), ("b", 5), ("c", 20)):
        app.batch(app.pending(Work(queue)).on_queue(queue) for _ in range(count))
    turns = WorkerTurns(among_queues=True)

    order = [job.queue for most in (1, 3, 4, 7, 20, 40) for job in claimed_by(app, turns, most)]

    assert "".join(order) == "abc" * 5 + "ac" * 15 + "a" * 10


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("started", [1, 2, 4])
def test_queues_get_back_the_turns_of_jobs_that_did_not_start(app, started):
    app.batch(app.pending(Work(queue)).on_queue(queue) for queue in "abc" * 5)
    turns = WorkerTurns(among_queues=True)
    unstarted = claimed_by(app, turns, 8)[started:]

    turns.refund(Outcome(job.id, job.claim, Ending.HANDED_BACK) for job in unstarted)

    assert "".join(job.queue for job in claimed_by(app, turns, 3)) == ("abc" * 3)[started:][:3]


def test_keys_take_turns_within_the_turns_of_their_queue(app, start_worker, diary):
    for name, queue, key in (("x", "a", "x"), ("y", "a", "y"), ("b", "b", None)):
        for _ in range(8):
            app.dispatch(Work(name), queue=queue, fair_key=key, **EXACT)

    assert start_worker(tenant_jobs, "--burst", "--queue", "a,b", *TURNS).wait() == 0

    assert ran(diary)[:16] in ("xbyb" * 4, "ybxb" * 4)


@pytest.mark.databases("sqlite")
def test_no_queue_comes_first_at_a_shared_limit(app, start_worker, diary):
    one_at_a_time = {"concurrency_group": "one", "concurrency_limit": 1}
    for queue in "babba":
        app.dispatch(Work(queue), queue=queue, **one_at_a_time)

    start_worker(tenant_jobs, "--queue", "b,a", "--concurrency", 5, *TURNS)

    wait_until(lambda: len(ran(diary)) == 5)
    assert ran(diary) == "babba"


@pytest.mark.databases("sqlite")
def test_an_embedded_worker_takes_the_order(app, diary, database_url, monkeypatch):
    monkeypatch.setenv("QUEUETY_DATABASE_URL", database_url)
    monkeypatch.setattr(tenant_jobs, "app", app)  # where executors can import it
    for queue in "aaabbb":
        app.dispatch(Work(queue), queue=queue, **EXACT)

    with pytest.raises(OptionError, match="must be one of strict, turns"):
        app.worker("a,b", queue_order="random")
    with app.worker("a,b", queue_order="turns"):
        wait_until(lambda: len(ran(diary)) == 6)

    assert ran(diary) == "ababab"
