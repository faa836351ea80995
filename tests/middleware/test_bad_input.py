from dataclasses import dataclass

import pytest

from queuety import Job, JobStateError, OptionError, Queuety
from queuety.middleware import (
    RateLimited,
    ThrottlesExceptions,
    Timeout,
    UniqueJob,
    WithoutOverlapping,
)


@pytest.mark.parametrize(
    ("kind", "arguments", "complaint"),
    [
        (Timeout, {"seconds": 0}, "seconds of Timeout must be more than zero"),
        (Timeout, {"seconds": "30"}, "seconds of Timeout must be a number"),
        (Timeout, {"seconds": float("nan")}, "seconds of Timeout"),
        (RateLimited, {"max": 0, "window": 60}, "max of RateLimited"),
        (RateLimited, {"max": 1.5, "window": 60}, "max of RateLimited"),
        (RateLimited, {"max": 1, "window": -1}, "window of RateLimited"),
        (RateLimited, {"max": 1, "window": float("inf")}, "window of RateLimited"),
        (RateLimited, {"max": 2, "window": 1, "cost": 0}, "cost of RateLimited"),
        (RateLimited, {"max": 2, "window": 1, "cost": 3}, "cost of 3 can never fit a max of 2"),
        (ThrottlesExceptions, {"max_attempts": -1}, "max_attempts of ThrottlesExceptions"),
        (ThrottlesExceptions, {"decay_minutes": 0}, "decay_minutes"),
        (UniqueJob, {"key": ""}, "key of UniqueJob"),
        (UniqueJob, {"on_limit": "wait"}, "one of skip, fail, defer"),
        (WithoutOverlapping, {"key": None}, "key of WithoutOverlapping"),
        (WithoutOverlapping, {"key": "k", "release_after": 0}, "release_after"),
    ],
)
def test_a_bad_argument_is_refused_by_name(kind, arguments, complaint):
    with pytest.raises(OptionError, match=complaint):
        kind(**arguments)


@pytest.mark.parametrize(
    ("middleware", "complaint"),
    [
        (["Timeout"], "'Timeout' in the middleware of the app is not a middleware"),
        ([UniqueJob], r"give an instance, UniqueJob\(...\)"),
        (UniqueJob(), "must be a list"),
    ],
)
def test_what_is_not_a_middleware_is_refused(tmp_path, middleware, complaint):
    with pytest.raises(OptionError, match=complaint):
        Queuety(tmp_path / "queue.db", middleware=middleware)


@dataclass
class Muddled(Job):
    tries = 1

    def middleware(self):
        return [30]

    def handle(self):
        pass


@pytest.mark.databases("sqlite")
def test_a_job_whose_middleware_is_wrong_is_kept_with_the_reason(app):
    job = Muddled.dispatch()
    app.flush()

    assert app.job(job).status == "buried"
    assert "is not a middleware" in app.job(job).errors[0].message


def test_a_built_in_called_outside_a_worker_says_so():
    with pytest.raises(JobStateError, match="only in a worker"):
        UniqueJob().handle(object(), print)
