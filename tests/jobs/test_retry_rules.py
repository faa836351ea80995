"""`retry_on`, `give_up_on` and `Retry`."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

import pytest

from harness.diary import note, wait_for_signal
from queuety import Defer, Job, JobTimeout, OptionError, Retry, current_job

ERRORS = {
    "reset": ConnectionResetError,
    "refused": ConnectionRefusedError,
    "key": KeyError,
    "resets": lambda: ExceptionGroup("", [ConnectionResetError(), ConnectionResetError()]),
    "mixed": lambda: ExceptionGroup("", [ConnectionResetError(), KeyError()]),
    "retry": Retry,
}


def as_class(app, error, **options):
    class Raises(Job, backoff=0, **options):
        def handle(self):
            raise ERRORS[error]()

    return app.dispatch(Raises())


def as_handler(app, error, **options):
    @app.handler("raises", backoff=0, **options)
    def raises(payload):
        raise ERRORS[error]()

    return app.dispatch("raises")


@pytest.mark.parametrize("dispatch", [as_class, as_handler])
@pytest.mark.parametrize(
    ("options", "error", "attempts"),
    [
        ({"retry_on": ConnectionError}, "reset", 3),
        ({"retry_on": ConnectionError}, "key", 1),
        ({"retry_on": ConnectionError}, "resets", 3),
        ({"retry_on": ConnectionError}, "mixed", 1),
        ({"retry_on": ()}, "reset", 1),
        ({"retry_on": ()}, "retry", 3),
        ({"give_up_on": (KeyError, ValueError)}, "reset", 3),
        ({"give_up_on": KeyError}, "mixed", 1),
        ({"retry_on": ConnectionError, "give_up_on": ConnectionRefusedError}, "refused", 1),
    ],
)
def test_the_error_decides_whether_a_job_is_retried(app, dispatch, options, error, attempts):
    handle = dispatch(app, error, **options)
    app.flush()

    assert (handle.status(), app.job(handle).attempts) == ("buried", attempts)


def test_a_timeout_is_retried_whatever_the_rule(app, diary):
    class Slow(Job, retry_on=(), give_up_on=BaseException, timeout=0.05, tries=2, backoff=0):
        def handle(self):
            wait_for_signal("never")

    handle = Slow.dispatch()
    app.flush()

    assert [error.type for error in app.job(handle).errors] == ["JobTimeout"] * 2


def test_giving_up_on_timeouts_is_refused(app):
    with pytest.raises(OptionError, match="give tries=1"):
        app.register("slow", print, give_up_on=JobTimeout)


@dataclass
class Poll(Job, tries=2, backoff=7, concurrency_group="polls", concurrency_limit=1):
    delay: float | None = None
    to: str | None = None

    def handle(self):
        note("ran", queue=current_job().queue)
        try:
            raise TimeoutError("busy")
        except TimeoutError:
            raise Retry(self.delay, self.to)  # noqa: B904

    def failed(self, error):
        note("failed", type=type(error).__name__)


@pytest.mark.parametrize(("delay", "seconds"), [(None, 7), (600, 600)])
def test_retry_spends_an_attempt_records_its_cause_and_sets_the_delay(app, diary, delay, seconds):
    handle = Poll.dispatch(delay)
    app.flush()

    record = app.job(handle)
    [error] = record.errors
    assert (record.status, record.attempts) == ("pending", 1)
    assert (error.type, error.message) == ("TimeoutError", "busy")
    assert abs(record.available_at - error.at - timedelta(seconds=seconds)).total_seconds() < 0.01


def test_retry_moves_the_job_and_buries_it_on_its_last_attempt(app, diary):
    handle = Poll.dispatch(0, "slow")

    assert app.flush("default") == 1
    assert (app.stats("default")["pending"], app.stats("slow")["pending"]) == (0, 1)
    assert app.flush("slow") == 1
    assert handle.status() == "buried"
    assert [each.queue for each in diary.entries("ran")] == ["default", "slow"]
    assert [each.type for each in diary.entries("failed")] == ["TimeoutError"]


def test_retry_counts_from_inside_a_task_group(app):
    async def fail(error):
        raise error

    class Gather(Job):
        async def handle(self):
            async with asyncio.TaskGroup() as group:
                group.create_task(fail(Defer(1)))
                group.create_task(fail(Retry(60, "slow")))

    handle = Gather.dispatch()
    app.flush()

    record = app.job(handle)
    assert (record.queue, record.attempts, record.errors[0].type) == ("slow", 1, "Retry")


@pytest.mark.parametrize("arguments", [{"delay": -1}, {"delay": "soon"}, {"queue": ""}])
def test_a_bad_retry_is_refused(arguments):
    with pytest.raises(OptionError, match="Retry"):
        Retry(**arguments)
