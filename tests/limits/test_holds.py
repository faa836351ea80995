"""Holds: every job with a limit of that key waits, for a time."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from harness.waiting import wait_until
from queuety import Defer, OptionError, RateLimitExceeded
from queuety.store.cluster import controls
from tests.limits import limited_jobs
from tests.limits.limited_jobs import GuardedSpan, Named, Span, Throttled

HOUR = 3600
API = {"rate_limit": (10_000, 60, "api")}
on_sqlite = pytest.mark.databases("sqlite")
pytestmark = pytest.mark.usefixtures("diary")


def holds(app):
    return {limit.key: limit for limit in app.limits() if limit.kind == "hold"}


@pytest.mark.parametrize("ending", ["time", "release"])
def test_every_kind_of_limit_waits_until_it_ends(app, advance, ran, rows_kept, ending):
    app.hold("api", timedelta(hours=1))
    limits = [
        API,
        {"rate_limit": [(5, 1, "other"), (5, 2, "api")]},
        {"concurrency_group": "api"},
        {"concurrency_group": "api", "fair_key": "tenant"},
        {"concurrency_limits": {"api": 1, "other": 1}},
    ]
    held = [app.dispatch(Named(n), **limit) for n, limit in enumerate(limits * 2)]
    held.append(app.dispatch(GuardedSpan()))
    app.dispatch(Named("free"), rate_limit=(5, 60, "API"))

    app.flush()
    advance(app, 0.9 * HOUR)
    app.flush()

    assert ran() == ["free"]
    assert holds(app)["api"].waiting == len(held)
    for job in map(app.job, held):
        assert job.waiting_for.startswith("the hold on 'api' to end at 2")
        assert job.attempts == 0
    if ending == "time":
        advance(app, 0.1 * HOUR)
    else:
        assert asyncio.run(app.arelease_hold("api"))
    assert app.flush() == len(held)
    advance(app, HOUR)
    app.flush()
    assert (app.limits(), rows_kept(app)) == ([], 0)


def test_the_later_end_wins(app):
    for hours in (1, 3, 2):
        asyncio.run(app.ahold(7, hours * HOUR))
    left = holds(app)["7"].until - datetime.now(UTC)
    assert timedelta(hours=2.9) < left < timedelta(hours=3.1)


@pytest.mark.parametrize("key", ["100%_\\ of: it", "é" * 300, "a\nb"], ids=["odd", "long", "lines"])
def test_any_key_can_be_held_and_released(app, key):
    app.hold(key, HOUR)
    app.dispatch(Named(1), rate_limit=(1, 60, key))
    assert app.flush() == 0
    assert app.release_hold(key)
    assert app.flush() == 1


def test_a_limiter_waits(app):
    limiter = app.limiter("api", 10, 60)
    app.hold("api", HOUR)
    with pytest.raises(RateLimitExceeded):
        limiter.acquire(timeout=0.01)
    app.release_hold("api")
    app.hold("api", 0.2)
    limiter.acquire(timeout=60)
    assert [(limit.kind, limit.used) for limit in app.limits()] == [("window", 1)]


def test_a_defer_holds_each_key_for_its_own_time(app, advance, ran):
    deferred = app.dispatch(Throttled(("api", "other")))
    app.dispatch(Named("api"), **API)
    app.dispatch(Named("other"), concurrency_group="other")
    assert app.flush() == 1
    assert app.job(deferred).attempts == 0

    advance(app, HOUR)
    app.flush()

    assert (ran(), list(holds(app))) == (["api"], ["other"])


def test_one_job_of_a_chunk_holds_the_next_chunks(app):
    sizes = []

    @app.handler("calls", chunk_size=2, chunk_wait=0, **API)
    def calls(payloads):
        sizes.append(len(payloads))
        return [Defer(HOUR, hold="api") if each["n"] == 1 else None for each in payloads]

    app.batch({"handler": "calls", "payload": {"n": n}} for n in range(6))
    app.flush()
    assert (sizes, holds(app)["api"].waiting) == ([2], 4)

    app.release_hold("api")
    app.flush()
    assert sizes == [2, 2, 2]


@on_sqlite
def test_a_held_job_still_expires(app, advance):
    app.hold("api", 2 * HOUR)
    job = app.dispatch(Named(1), expires_after=HOUR, **API)
    app.flush()
    advance(app, HOUR)
    app.flush()
    assert job.status() == "cancelled"


@on_sqlite
def test_bad_arguments_are_refused(app):
    for call, what in [
        (lambda: app.hold("", 1), "the key of a hold"),
        (lambda: app.hold("api", "3"), "the duration of a hold"),
        (lambda: app.release_hold(None), "the key of a hold"),
        (lambda: Defer(1, hold=True), r"Defer\(hold\)"),
    ]:
        with pytest.raises(OptionError, match=f"{what} must be"):
            call()


def test_the_executor_that_raised_it_starts_no_more(app, start_worker, diary):
    calls = [app.pending(Named(n)).rate_limit(10_000, 60, "api") for n in range(150)]
    app.batch([*calls, Throttled(), *calls])
    start_worker(limited_jobs, "--concurrency=1")

    wait_until(lambda: "api" in holds(app) and not app.stats()["processing"])
    app.dispatch(Span()).result(timeout=60)

    assert len(diary.entries("ran")) == 150
    app.release_hold("api")
    wait_until(lambda: len(diary.entries("ran")) == 300)


@on_sqlite
def test_a_worker_takes_back_what_it_claimed_ahead(app, start_worker, diary):
    app.batch(app.pending(Span(seconds=0.005)).concurrency_group("api") for _ in range(2000))
    start_worker(limited_jobs, "--concurrency=1")
    wait_until(lambda: app.stats()["processing"] > 3)

    app.hold("api", HOUR)

    wait_until(lambda: holds(app)["api"].waiting == app.stats()["pending"] > 0)
    wait_until(lambda: not app.stats()["processing"])
    assert app.stats()["completed"] == len(diary.entries("span")) < 2000


def test_a_worker_deletes_the_holds_that_have_ended(app, start_worker):
    app.hold("ended", 0)
    app.hold("api", HOUR)
    start_worker(limited_jobs)
    wait_until(lambda: list(app._core.store.read(controls.read).holds) == ["api"])
