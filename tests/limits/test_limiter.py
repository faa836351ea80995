import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from queuety import OptionError, RateLimitExceeded
from queuety.store.limits import requests
from tests.limits.limited_jobs import Named


def test_it_weighs_costs_and_gives_up_after_its_timeout(app, advance):
    limiter = app.limiter("api", 5, 3600)
    limiter.acquire(3)

    with pytest.raises(RateLimitExceeded, match=r"'api' within 0\.05 s"):
        limiter.acquire(3, timeout=0.05)
    limiter.acquire(2, timeout=0)
    with pytest.raises(RateLimitExceeded):
        asyncio.run(limiter.aacquire(timeout=0))

    advance(app, 3601)
    asyncio.run(limiter.aacquire(5, timeout=0))


def test_it_takes_from_the_window_that_jobs_use(app, ran):
    app.limiter("api", 3, 3600).acquire(2)
    for number in range(2):
        app.dispatch(Named(number), rate_limit=(3, 3600, "api"))

    assert app.flush() == 1
    with pytest.raises(RateLimitExceeded):
        app.limiter("api", 3, 3600).acquire(timeout=0)


def test_threads_wait_for_room(app):
    began = time.monotonic()

    with ThreadPoolExecutor(9) as threads:
        list(threads.map(lambda _: app.limiter("api", 3, 0.1).acquire(), range(9)))

    assert time.monotonic() - began >= 0.2


def test_a_crowd_of_tasks_is_served_in_turn_without_besieging_the_database(app, monkeypatch):
    asked, served, take = [], [], requests.take_from_window
    monkeypatch.setattr(requests, "take_from_window", lambda *a: asked.append(1) or take(*a))

    async def call(number):
        await app.limiter("api", 10, 0.1).aacquire()
        served.append(number)

    async def crowd():
        tasks = [asyncio.create_task(call(number)) for number in range(60)]
        await asyncio.sleep(0)
        tasks[30].cancel()
        await asyncio.wait(tasks)

    asyncio.run(crowd())

    assert served == [number for number in range(60) if number != 30]
    assert len(asked) < 3 * 60


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("terms", "call", "complaint"),
    [
        (("api", 0, 60), {}, "the max of a limiter"),
        (("api", 5, 0), {}, "the window of a limiter"),
        (("", 5, 60), {}, "the key of a limiter"),
        (("api", 5, 60), {"cost": 6}, "a cost of 6 can never fit a limit of 5"),
        (("api", 5, 60), {"cost": 0}, "cost must be"),
        (("api", 5, 60), {"timeout": -1}, "timeout must be"),
    ],
)
def test_bad_terms_are_refused(app, terms, call, complaint):
    with pytest.raises(OptionError, match=complaint):
        app.limiter(*terms).acquire(**call)
