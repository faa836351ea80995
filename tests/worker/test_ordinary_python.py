"""Exception groups, and whatever returns a coroutine."""

import asyncio
import functools

import pytest

from queuety import Bury, Defer, Job
from queuety.middleware import ThrottlesExceptions
from tests.worker.watching import error_types

pytestmark = pytest.mark.databases("sqlite")


def run_raising(app, *errors, **options):
    """Each error is raised by a task of one `TaskGroup`."""

    async def part(error):
        raise error

    @app.handler("parts", backoff=3600, **options)
    async def parts(payload):
        async with asyncio.TaskGroup() as group:
            for error in errors:
                group.create_task(part(error))

    job = app.dispatch("parts")
    app.flush()
    return app.job(job)


def test_bury_in_a_task_group_gives_up_and_shows_what_failed_beside_it(app):
    record = run_raising(app, KeyError("sku"), Bury("the account is closed"))

    assert (record.status, record.attempts) == ("buried", 1)
    [error] = record.errors
    assert (error.type, error.message) == ("Bury", "the account is closed")
    assert "KeyError: 'sku'" in error.traceback


def test_the_longest_defer_in_a_task_group_counts_and_trips_no_throttle(app, advance):
    record = run_raising(app, Defer(30), Defer(600), middleware=[ThrottlesExceptions(1)])

    assert (record.status, record.attempts, record.errors) == ("pending", 0, [])
    advance(app, 60)
    assert app.flush() == 0
    app.run_now(record.id)
    assert (app.flush(), app.job(record.id).errors) == (1, [])


def test_a_defer_does_not_hide_an_error_beside_it(app):
    record = run_raising(app, Defer(30), ValueError("no such order"))

    assert (record.status, record.attempts) == ("pending", 1)
    assert "ValueError: no such order" in record.errors[0].message


def raise_nested_bury(*_):
    raise BaseExceptionGroup("outer", [BaseExceptionGroup("inner", [Bury("closed")])])


def test_bury_is_found_in_the_nested_groups_of_a_def_job_or_a_middleware(app):
    app.register("job", raise_nested_bury)
    app.register("wrapped", len, middleware=[raise_nested_bury])
    jobs = [app.dispatch("job"), app.dispatch("wrapped")]
    app.flush()

    assert [error_types(app.job(job)) for job in jobs] == [["Bury"]] * 2


def logged(function):
    @functools.wraps(function)
    def wrapper(*args):
        return function(*args)

    return wrapper


async def loop_id(*_):
    return id(asyncio.get_running_loop())


class Awaitable:
    def __await__(self):
        return loop_id().__await__()


class Decorated(Job):
    @logged
    async def handle(self):
        return await loop_id()


async def returns_a_coroutine(payload):
    return loop_id()


def test_whatever_returns_a_coroutine_runs_on_the_executors_loop(app):
    hooked = []

    async def hook():
        hooked.append(await loop_id())

    app.on_startup(logged(hook))
    handlers = [loop_id, lambda payload: loop_id(), lambda _: Awaitable(), returns_a_coroutine]
    for number, handler in enumerate(handlers):
        app.register(f"job{number}", handler)
    jobs = [Decorated.dispatch(), *(app.dispatch(f"job{n}") for n in range(len(handlers)))]
    app.flush()

    assert [job.result(0) for job in jobs] == hooked * 5


def test_a_decorated_coroutine_is_cancelled_at_its_deadline(app):
    seen = []

    @app.handler("slow", timeout=0.3, max_attempts=1)
    @logged
    async def slow(payload):
        try:
            await asyncio.sleep(600)
        except BaseException as error:
            seen.append(type(error))
            raise

    job = app.dispatch("slow")
    app.flush()

    assert (error_types(app.job(job)), seen) == (["JobTimeout"], [asyncio.CancelledError])


def test_a_listener_that_returns_a_coroutine_is_run(app):
    heard = []

    async def notify(event):
        heard.append(event.event)

    for name in ("dispatched", "completed"):
        app.on(name, logged(notify))
    Decorated.dispatch()
    app.flush()

    assert heard == ["dispatched", "completed"]
