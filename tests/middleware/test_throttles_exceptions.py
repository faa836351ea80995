import time
from contextlib import suppress
from datetime import timedelta

import pytest

from queuety import Defer, JobTimeout
from queuety.middleware import ThrottlesExceptions, Timeout


def call(payload):
    if payload["fails"]:
        raise ConnectionError


def run(app, *, fails, name="call"):
    job = app.dispatch(name, {"fails": fails}, max_attempts=1)
    app.flush()
    record = app.job(job)
    return record.errors[0].type if record.errors else record.status


def test_at_the_limit_the_job_is_not_called_until_the_errors_decay(app, define, advance):
    define("call", call, middleware=[ThrottlesExceptions(2, decay_minutes=10)])
    assert run(app, fails=True) == "ConnectionError"
    advance(app, 500)
    assert run(app, fails=False) == "completed"
    assert run(app, fails=True) == "ConnectionError"
    assert [(found.kind, found.used, found.limit) for found in app.limits()] == [("throttle", 2, 2)]

    advance(app, 500)  # the first error is older than ten minutes, but the second renewed it
    assert run(app, fails=False) == "ExceptionsThrottled"
    advance(app, 101)  # and the refusal did not
    assert run(app, fails=False) == "completed"


def test_defer_parks_jobs_with_no_attempt_spent(app, advance):
    layer = ThrottlesExceptions(1, timedelta(hours=1), on_limit="defer")
    app.handler("call", middleware=[layer])(call)
    run(app, fails=True)
    jobs = app.batch({"handler": "call", "payload": {"fails": False}} for _ in range(40))

    assert app.flush() == 0
    assert app.job(jobs[0]).attempts == 0
    assert "the exception throttle 'call'" in app.job(jobs[0]).waiting_for
    advance(app, 3601)
    assert app.flush() == 40


def test_it_counts_per_handler_unless_given_a_key(app):
    for name, key in [("first", "api"), ("second", "api"), ("third", None)]:
        app.handler(name, middleware=[ThrottlesExceptions(1, key=key)])(call)
    run(app, fails=True, name="first")

    assert run(app, fails=False, name="second") == "ExceptionsThrottled"
    assert run(app, fails=False, name="third") == "completed"


def overruns(payload):
    time.sleep(60)


def swallows_its_timeout(payload):
    with suppress(JobTimeout):
        time.sleep(60)


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("body", [overruns, swallows_its_timeout])
def test_timeouts_count(app, body):
    app.handler("call", middleware=[ThrottlesExceptions(1), Timeout(0.05)])(body)

    assert [run(app, fails=False) for _ in range(2)] == ["JobTimeout", "ExceptionsThrottled"]


def test_deferrals_do_not_count(app):
    @app.handler("call", middleware=[ThrottlesExceptions(1)])
    def defers(payload):
        raise Defer(3600)

    assert [run(app, fails=False) for _ in range(2)] == ["pending", "pending"]
    assert app.limits() == []
