import functools
import sys
from datetime import timedelta

import pytest

from queuety import ConfigurationError, OptionError, Priority, Queuety
from tests.jobs.samples import Echo


def double(payload):
    return payload["n"] * 2


async def async_double(payload):
    return double(payload)


def supplying(factor):
    """A plain decorator, which hides both the signature and the `async`."""

    def decorate(function):
        return functools.wraps(function)(lambda payload: function(payload, factor))

    return decorate


@supplying(2)
async def decorated_double(payload, factor):
    return payload["n"] * factor


class Double:
    def handle(self, payload):
        return double(payload)


class AsyncDouble:
    @staticmethod
    async def handle(payload):
        return double(payload)


class Configured:
    def config(self):
        return {"queue": "mail", "priority": "high", "max_attempts": 2, "backoff": 40}

    def handle(self, payload):
        raise ValueError


class NeedsArguments(Double):
    def __init__(self, client): ...


class Misconfigured(Double):
    def config(self):
        return {"max_atempts": 2}


TARGETS = [
    *(double, async_double, decorated_double, functools.partial(async_double)),
    *(Double, AsyncDouble, Double(), Double().handle),
]


def test_every_kind_of_handler_runs_queued_and_inline(app):
    names = [f"double-{position}" for position in range(len(TARGETS))]
    for name, target in zip(names, TARGETS, strict=True):
        assert app.handler(name)(target) is target
    handles = [app.dispatch(name, {"n": 21}) for name in names]
    app.flush()
    assert {handle.result(0) for handle in handles} == {42}
    assert {app.dispatch_sync(name, {"n": 21}) for name in names} == {42}


def test_no_payload_is_an_empty_dict(app):
    app.register("echo", lambda payload: payload)
    assert app.job(app.dispatch("echo")).payload == app.dispatch_sync("echo") == {}


def test_registrations_keywords_beat_config(app):
    app.register("send", Configured, queue="urgent")
    job = app.job(app.dispatch("send"))
    assert (job.queue, job.priority, job.max_attempts) == ("urgent", Priority.HIGH, 2)


def test_a_worker_fills_in_the_options_that_the_dispatcher_did_not_know(make_app):
    stranger, worker = make_app(), make_app()
    worker.register("send", Configured)
    silent, explicit = stranger.dispatch("send"), stranger.dispatch("send", max_attempts=3)
    assert worker.flush() == 2
    job = worker.job(silent)
    assert (job.queue, job.priority) == ("default", Priority.NORMAL)
    assert (job.attempts, job.max_attempts, worker.job(explicit).max_attempts) == (1, 2, 3)
    assert job.available_at - job.errors[0].at == timedelta(seconds=40)


@pytest.mark.parametrize(
    ("name", "target", "options", "cause"),
    [
        ("", double, {}, "name must be"),
        ("x" * 192, double, {}, "at most 191"),
        ("send", "module.function", {}, "must be a function"),
        ("send", dict, {}, "must be a function"),
        ("send", lambda: None, {}, "one argument, the payload"),
        ("send", lambda to, subject: None, {}, "one argument, the payload"),
        ("send", lambda payload: (yield), {}, "yields"),
        ("send", NeedsArguments, {}, "no arguments"),
        ("send", Misconfigured, {}, "did you mean 'max_attempts'"),
        ("send", Echo, {}, "needs no registration"),
        ("send", double, {"delay": 5}, "unknown option 'delay'"),
        ("send", double, {"timeout": -1}, r"send\.timeout"),
        ("send", double, {"middleware": [1]}, "not a middleware"),
        ("taken", Double, {}, "registered already"),
    ],
)
def test_a_faulty_handler_is_refused_when_registered(tmp_path, name, target, options, cause):
    with Queuety(tmp_path / "queue.db") as app:
        app.register("taken", double)
        with pytest.raises(OptionError, match=cause):
            app.register(name, target, **options)


def test_the_decorator_needs_a_name(tmp_path):
    with Queuety(tmp_path / "queue.db") as app, pytest.raises(OptionError, match="needs a name"):
        app.handler(double)


@pytest.mark.databases("sqlite")
def test_discover_imports_every_module_below_a_package(app, tmp_path, monkeypatch):
    deep = tmp_path / "discoverable" / "deep"
    deep.mkdir(parents=True)
    (deep / "__init__.py").touch()
    (deep / "__main__.py").write_text("raise SystemExit('a script, not a module')")
    (deep / "jobs.py").write_text(
        "from queuety import Job\n"
        "class Found(Job, name='handlers.found'):\n"
        "    def handle(self): return 'ran'\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    app.discover("discoverable")
    assert "discoverable.deep.jobs" in sys.modules
    assert app.dispatch_sync("handlers.found") == "ran"
    with pytest.raises(ConfigurationError, match=r"discoverable\.missing"):
        app.discover("discoverable.missing")
