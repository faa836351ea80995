import asyncio
import threading
from dataclasses import dataclass

import pytest

from queuety import Job, JobFailed, current_job
from queuety.middleware import RateLimited, ThrottlesExceptions, Timeout, UniqueJob

seen = []


@pytest.fixture(autouse=True)
def _fresh_notes():
    seen.clear()


@dataclass
class Layer:
    name: str

    def handle(self, job, next):
        seen.append(f"{self.name} in")
        try:
            next(job)
        finally:
            seen.append(f"{self.name} out")


def function_layer(job, next):
    seen.append(job)
    return next(job)


async def async_layer(job, next):
    seen.append("async in")
    return await next(job)


def swallow(job, next):
    try:
        next(job)
    except ValueError as error:
        seen.append(str(error))


@dataclass
class Wrapped(Job):
    number: int

    def middleware(self):
        return [Layer("a"), function_layer, Layer("b")]

    def handle(self):
        seen.append("job")
        return self.number * 2


class AsyncWrapped(Wrapped):
    async def handle(self):
        await asyncio.sleep(0.01)
        return super().handle()


@pytest.mark.parametrize("kind", [Wrapped, AsyncWrapped])
def test_layers_enclose_the_run_with_the_apps_outermost(make_app, kind):
    app = make_app(middleware=[Layer("app")])
    job = app.dispatch(kind(21))

    assert app.flush() == 1

    assert seen == ["app in", "a in", kind(21), "b in", "job", "b out", "a out", "app out"]
    assert job.result() == 42  # though Layer does not return it


def test_a_handlers_middleware_comes_from_its_config_and_sees_the_call(app):
    class Greet:
        def config(self):
            return {"middleware": [function_layer]}

        def handle(self, payload):
            return payload["to"]

    app.register("greet", Greet)
    job = app.dispatch("greet", {"to": "Ada"})
    app.flush()

    assert [(call.name, call.payload) for call in seen] == [("greet", {"to": "Ada"})]
    assert job.result() == "Ada"


def test_dispatch_sync_applies_no_middleware(make_app):
    assert make_app(middleware=[Layer("app")]).dispatch_sync(Wrapped(1)) == 2
    assert seen == ["job"]


def test_not_calling_next_skips_the_job_and_cancels_its_dependants(app, define):
    define("skipped", seen.append, middleware=[lambda job, next: None])
    job = app.dispatch("skipped")
    child = app.dispatch("skipped", after=job)

    app.flush()

    assert seen == []
    assert (app.job(job).status, app.job(job).skipped) == ("completed", True)
    assert (app.job(child).status, app.job(child).skipped) == ("cancelled", False)
    assert f"job {job.id}, which it waited for, was skipped" in app.job(child).note
    with pytest.raises(JobFailed, match="skipped"):
        job.result()


def test_a_swallowed_error_leaves_the_job_completed(app, define):
    define("bad", lambda payload: int("x"), middleware=[swallow])
    job = app.dispatch("bad")

    app.flush()

    record = app.job(job)
    assert (record.status, record.skipped, record.errors) == ("completed", False, [])
    assert "invalid literal" in seen[0]


def test_an_error_in_a_middleware_is_a_failed_attempt(app, define):
    define("fine", seen.append, middleware=[lambda job, next: 1 / 0], max_attempts=1)
    job = app.dispatch("fine")

    app.flush()

    assert (seen, app.job(job).status) == ([], "buried")
    assert app.job(job).errors[0].type == "ZeroDivisionError"


def test_a_middleware_with_both_forms_uses_the_one_that_suits_the_job(app):
    class Both(Layer):
        ahandle = staticmethod(async_layer)

    async def awaited(payload):
        seen.append("async job")

    app.handler("def", middleware=[Both("def")])(lambda payload: None)
    app.handler("async", middleware=[Both("def")])(awaited)
    app.dispatch("def")
    app.dispatch("async")
    app.flush()

    assert seen == ["def in", "def out", "async in", "async job"]


def test_sync_and_async_layers_mix_round_an_async_job(app):
    def reads_the_job(job, next):
        seen.append(current_job().id)
        return next(job)

    @app.handler("mixed", middleware=[Layer("a"), async_layer, reads_the_job, UniqueJob()])
    async def mixed(payload):
        return current_job().id

    job = app.dispatch("mixed")
    app.flush()

    assert seen == ["a in", "async in", job.id, "a out"]
    assert job.result() == job.id


@pytest.mark.databases("sqlite")
def test_the_built_ins_hold_no_thread_round_an_async_job(app):
    async def count_threads(payload):
        return threading.active_count()

    layers = [Timeout(60), UniqueJob(), RateLimited(5, 60), ThrottlesExceptions()]
    app.handler("bare")(count_threads)
    app.handler("wrapped", middleware=layers)(count_threads)
    bare, wrapped = app.dispatch("bare"), app.dispatch("wrapped")
    app.flush()

    assert wrapped.result() <= bare.result()


@pytest.mark.databases("sqlite")
def test_an_async_middleware_behind_a_plain_function_runs_an_async_job(app):
    @app.handler("job", middleware=[lambda job, next: async_layer(job, next)])
    async def job(payload):
        return "done"

    handle = app.dispatch("job")
    app.flush()

    assert (seen, handle.result(0)) == (["async in"], "done")


def yields(job, next):
    yield next(job)


async def forgets_to_await(job, next):
    next(job)


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("layer", "is_async", "complaint"),
    [
        (async_layer, False, "async_layer is async only"),
        (yields, False, "yields gave back a generator"),
        (yields, True, "yields gave back a generator"),
        (lambda job, next: async_layer(job, next), False, "gave back a coroutine"),
        (forgets_to_await, True, "forgets_to_await called next(job) without awaiting it"),
    ],
)
def test_a_middleware_that_cannot_run_its_job_fails_it_clearly(app, layer, is_async, complaint):
    async def awaited(payload):
        seen.append("job")

    app.handler("job", middleware=[layer], max_attempts=1)(awaited if is_async else seen.append)
    job = app.dispatch("job")
    app.flush()

    assert (seen, app.job(job).status) == ([], "buried")
    assert complaint in app.job(job).errors[0].message
