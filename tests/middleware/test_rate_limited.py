from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

import pytest

from queuety import Job
from queuety.middleware import RateLimited


def dispatch(app, count, name="call"):
    return [app.dispatch(name, {"number": number}) for number in range(count)]


def test_jobs_past_the_limit_are_parked_until_they_may_run(app, define, advance):
    entered, ran = [], []

    def count_entries(job, next):
        entered.append(job.payload["number"])
        return next(job)

    layers = [count_entries, RateLimited(2, timedelta(hours=1))]
    define("call", lambda payload: ran.append(payload["number"]), middleware=layers, max_attempts=1)
    jobs = dispatch(app, 5)

    assert app.flush() == 2
    parked = app.job(jobs[4])
    assert (parked.status, parked.attempts, parked.errors) == ("pending", 0, [])
    assert "the rate limit 'call' (window of 3600 s)" in parked.waiting_for

    for expected in (2, 1):
        advance(app, 3601)
        assert app.flush() == expected
    assert ran == [0, 1, 2, 3, 4]
    assert entered == [0, 1, 2, 3, 4, 2, 3, 4]  # once to be parked, and once to run


def test_skip_completes_the_job_unrun(app, define):
    define("call", middleware=[RateLimited(1, 3600, on_limit="skip")])
    jobs = dispatch(app, 2)
    app.flush()

    assert [app.job(job).skipped for job in jobs] == [False, True]
    assert "the rate limit 'call'" in app.job(jobs[1]).note


def test_fail_spends_an_attempt_on_each_hit(app, define):
    define("call", middleware=[RateLimited(1, 3600, on_limit="fail")], max_attempts=2, backoff=0)
    _, refused = dispatch(app, 2)
    app.flush()

    assert app.job(refused).status == "buried"
    assert [error.type for error in app.job(refused).errors] == ["RateLimitExceeded"] * 2


def test_failures_count(app):
    app.handler("call", middleware=[RateLimited(2, 3600)], backoff=0)(lambda payload: 1 / 0)
    job = app.dispatch("call")

    assert app.flush() == 2
    assert (app.job(job).status, app.job(job).attempts) == ("pending", 2)


def test_a_key_is_shared_and_costs_are_weighed(app):
    app.handler("heavy", middleware=[RateLimited(10, 3600, "api", cost=4)])(len)
    app.handler("light", middleware=[RateLimited(10, 3600, "api")])(len)
    app.handler("own", middleware=[RateLimited(1, 3600)])(len)
    dispatch(app, 2, "heavy"), dispatch(app, 3, "light"), dispatch(app, 1, "own")

    assert app.flush() == 5
    assert [(found.key, found.used, found.waiting) for found in app.limits()] == [
        ("api", 10, 1),
        ("own", 1, 0),
    ]


def test_windows_of_different_lengths_stack(app, advance):
    app.handler("call", middleware=[RateLimited(2, 100), RateLimited(3, 10_000)])(len)
    dispatch(app, 8)

    runs = [app.flush()]
    for seconds in (101, 101, 10_000):
        advance(app, seconds)
        runs.append(app.flush())

    assert runs == [2, 1, 0, 2]


@pytest.mark.parametrize(
    "options",
    [
        {"middleware": [RateLimited(2, 3600), RateLimited(2, 3600)]},
        {"middleware": [RateLimited(9, 3600), RateLimited(2, 3600)]},
        {"middleware": [RateLimited(2, 3600)], "rate_limit": (9, 3600)},
        {"middleware": [RateLimited(9, 3600)], "rate_limit": (2, 3600)},
    ],
)
def test_a_start_counts_once_however_many_limits_share_its_window(app, advance, options):
    app.handler("call", **options)(len)
    dispatch(app, 5)

    assert app.flush() == 2
    advance(app, 3601)
    assert app.flush() == 2


def test_a_middleware_that_calls_again_makes_further_starts(app):
    def persists(job, next):
        for _ in range(5):
            with suppress(ZeroDivisionError):
                next(job)

    ran = []
    layers = [persists, RateLimited(3, 3600)]
    app.handler("call", middleware=layers, max_attempts=1)(lambda payload: ran.append(1) or 1 / 0)
    job = app.dispatch("call")
    app.flush()

    assert len(ran) == 3
    assert [error.type for error in app.job(job).errors] == ["RateLimitExceeded"]


# Once a handler's jobs have asked for a window many times, claims offer them the room.


def usage(app):
    return {limit.key: limit.used for limit in app.limits()}


def test_offered_room_keeps_the_limit_exact(app, define):
    ran = []
    define(
        "call", lambda payload: ran.append(payload["number"]), middleware=[RateLimited(44, 3600)]
    )
    app.batch({"handler": "call", "payload": {"number": number}} for number in range(50))

    app.flush()

    assert ran == list(range(44))
    assert usage(app) == {"call": 44}


@dataclass
class Metered(Job):
    key: str = "usual"
    cost: int = 1
    fate: str = "runs"

    tries = 1

    def middleware(self):
        return [self.decide, RateLimited(1000, 3600, self.key, self.cost)]

    def decide(self, job, next):
        if self.fate == "fails":
            raise ConnectionError
        return None if self.fate == "is skipped" else next(job)

    def handle(self): ...


@pytest.mark.parametrize(
    ("unusual", "used"),
    [
        (Metered(key="other"), {"usual": 20, "other": 1}),
        (Metered(cost=5), {"usual": 25}),
        (Metered(fate="is skipped"), {"usual": 20}),
        (Metered(fate="fails"), {"usual": 20}),
    ],
    ids=["another key", "another cost", "skipped first", "fails first"],
)
def test_a_job_is_charged_only_what_it_asks_for(app, unusual, used):
    app.batch([Metered()] * 20 + [unusual])

    assert app.flush() == 21

    assert usage(app) == used
