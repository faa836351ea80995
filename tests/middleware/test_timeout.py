import asyncio
import time

import pytest

from queuety.middleware import Timeout

pytestmark = pytest.mark.databases("sqlite")


def sleeps(payload):
    time.sleep(payload["seconds"])


async def sleeps_async(payload):
    await asyncio.sleep(payload["seconds"])


def passes_on(job, next):
    return next(job)


def lingers(job, next):
    next(job)
    time.sleep(60)


def run(app, layers, seconds, body=sleeps, **options):
    app.handler("job", middleware=layers, max_attempts=1, **options)(body)
    job = app.dispatch("job", {"seconds": seconds})
    app.flush()
    return [(error.type, error.message) for error in app.job(job).errors] or app.job(job).status


def timed_out_after(seconds):
    return [("JobTimeout", f"it ran for longer than {seconds} s")]


@pytest.mark.parametrize("body", [sleeps, sleeps_async])
@pytest.mark.parametrize("inside", [[], [passes_on], [Timeout(90)]])
def test_it_stops_what_is_inside_it(app, body, inside):
    assert run(app, [Timeout(0.1), *inside], 60, body) == timed_out_after(0.1)


@pytest.mark.parametrize("body", [sleeps, sleeps_async])
def test_it_replaces_the_default_limit(make_app, body):
    assert run(make_app(max_execution_time=0.5), [Timeout(60)], 0.7, body) == "completed"


@pytest.mark.parametrize(("explicit", "inner"), [(0.2, 90), (90, 0.2)])
def test_beside_an_explicit_timeout_the_tighter_wins(app, explicit, inner):
    assert run(app, [Timeout(inner)], 60, timeout=explicit) == timed_out_after(0.2)


def test_the_outer_limit_holds_again_afterwards(make_app):
    app = make_app(max_execution_time=0.3)

    assert run(app, [lingers, Timeout(90)], 0) == timed_out_after(0.3)


def test_it_does_not_limit_what_comes_after_it(app):
    def tidies_up(job, next):
        next(job)
        time.sleep(0.7)

    assert run(app, [tidies_up, Timeout(0.5)], 0) == "completed"


def test_a_swallowed_timeout_still_fails_the_attempt(app):
    def swallows_everything(job, next):
        try:
            next(job)
        except BaseException:
            return

    assert run(app, [swallows_everything, Timeout(0.1)], 60) == timed_out_after(0.1)
