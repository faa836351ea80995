"""Jobs that wait for one limit pass it in the turns of their fair keys."""

from collections import Counter

import pytest

from queuety.jobs.offers import Offers
from queuety.store.cluster import workers
from queuety.store.fairness.worker_turns import WorkerTurns
from queuety.store.jobs import claim, outcomes
from tests.proof.actors import completion_of

SHARED = {"rate_limit": (4, 10, "api")}


@pytest.fixture
def windows(app, advance):
    """Runs what fits in each of so many windows of the rate limit."""

    def run(count, queues="default"):
        ran = []
        for _ in range(count):
            ran.append(app.flush(queues))
            advance(app, 11)
        return ran

    return run


@pytest.fixture
def take(app):
    """Claims up to so many jobs at once, as a worker with that many free slots does."""
    store = app._core.store
    store.write(workers.register, 1, ["default"], 1, 1)

    def run(count):
        capacity = claim.Capacity(count, count)
        return store.write(
            claim.claim, 1, ["default"], capacity, {}, Offers(), WorkerTurns()
        ).assignments

    return run


@pytest.fixture
def finish(app):
    return lambda jobs: app._core.store.write(outcomes.record, list(map(completion_of, jobs)))


@pytest.mark.parametrize("first", ["a", "-"])
def test_a_late_key_does_not_wait_behind_a_backlog(tenants, windows, first):
    tenants.send(first, 30, **SHARED)
    windows(1)
    tenants.send("b", 4, **SHARED)

    assert windows(3) == [4, 4, 4]

    assert tenants.keys.count("b") == 4
    assert windows(5) == [4, 4, 4, 4, 2]
    assert tenants.are_oldest_first()


@pytest.mark.parametrize(
    "limit",
    [
        SHARED,
        {"rate_limit": (1, 10, "api")},
        {**SHARED, "concurrency_group": "all", "concurrency_limit": 2},
    ],
    ids=["four at a time", "one at a time", "two limits"],
)
def test_shares_of_a_limit_follow_the_weights(tenants, windows, limit):
    tenants.send("a", 50, **limit)
    tenants.send("b", 50, fair_weight=3, **limit)
    tenants.send("c", 50, fair_weight=2, **limit)
    size = limit["rate_limit"][0]

    assert set(windows(24 // size)) == {size}

    shares = Counter(tenants.keys)
    assert [shares[key] for key in "abc"] == pytest.approx([4, 12, 8], abs=2)


def test_many_keys_pass_one_by_one(app, tenants, windows):
    keys = [chr(0x100 + number) for number in range(40)]
    for key in keys:
        tenants.send(key, 3, rate_limit=(15, 10, "api"))

    assert windows(8) == [15] * 8

    assert len(set(tenants.keys[:45])) == 40
    assert tenants.are_oldest_first()
    assert app.stats()["pending"] == 0


def test_keys_with_limits_of_their_own_share_another(tenants, windows):
    for key in "ab":
        tenants.send(key, 20, concurrency_group=key, concurrency_limit=2, **SHARED)

    assert windows(5) == [4] * 5

    assert tenants.keys.count("b") >= 5
    assert windows(5) == [4] * 5
    assert tenants.are_oldest_first()


def test_priority_comes_before_turns(tenants, windows):
    tenants.send("-", 4, **SHARED)
    tenants.app.flush()
    tenants.send("a", 4, **SHARED)
    tenants.send("b", 4, **SHARED)
    tenants.send("c", 3, priority="high", **SHARED)
    tenants.send("d", 3, priority="high", **SHARED)

    windows(5)

    assert set(tenants.keys[4:10]) == set("cd")
    assert Counter(tenants.keys[10:14]) == {"a": 2, "b": 2}


def test_keys_take_turns_between_priorities_that_have_none(tenants, windows):
    tenants.send("-", 4, **SHARED)
    tenants.app.flush()
    tenants.send("-", 1, priority="high", **SHARED)
    tenants.send("-", 1, priority="low", **SHARED)
    tenants.send("a", 4, priority="normal", **SHARED)
    tenants.send("b", 4, priority="normal", **SHARED)

    windows(4)

    assert set(tenants.keys[5:7]) == set("ab")
    assert (tenants.keys[4], tenants.keys[-1]) == ("-", "-")


def test_a_cancelled_or_paused_key_holds_nobody_up(app, tenants, windows):
    cancelled = tenants.send("a", 6, **SHARED)
    tenants.send("b", 8, **SHARED)
    for key in "cd":
        tenants.send(key, 4, queue="paused", **SHARED)
    app.pause("paused")
    windows(1)
    for job_id in cancelled[2:]:
        app.cancel(job_id)

    assert windows(2, "default,paused") == [4, 2]

    app.resume("paused")
    assert windows(2, "default,paused") == [4, 4]


def test_older_jobs_that_arrive_behind_a_chosen_one_are_not_stranded(app, tenants, take, finish):
    limits = {"concurrency_limits": {"one": 3, "other": 3}}
    older = tenants.send("-", 2, delay=3600, **limits)
    tenants.send("a", 3, **limits)
    running = take(3)
    for key in "a-b":
        tenants.send(key, **limits)
        assert not take(3)
    finish(running)
    running = take(1)  # which has the other two chosen
    for job_id in older:
        app.run_now(job_id)
    assert not take(1)
    finish(running)

    finish(take(3))

    app.flush()
    assert app.stats()["pending"] == 0


@pytest.mark.parametrize("limit", [1, 2])
def test_the_head_of_a_wait_group_and_its_followers_do_not_give_way_for_ever(
    app, tenants, take, finish, limit
):
    for key in "aaaabb":
        tenants.send(key, concurrency_limits={"one": limit, "other": limit})

    for _ in range(20):
        finish(take(8))

    assert app.stats()["completed"] == 6


def test_a_claim_does_not_give_way_to_the_heads_that_it_has_just_made(app, tenants, take, finish):
    for key, group in zip("aaabbabb", "xyyyxxxy", strict=True):
        tenants.send(key, concurrency_limits={"shared": 3, group: 3})

    for _ in range(20):
        finish(take(8))

    assert app.stats()["completed"] == 8
