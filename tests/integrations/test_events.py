import asyncio
import logging
import pickle
from contextlib import closing
from dataclasses import asdict
from typing import get_args

import pytest

from harness.databases import connect
from queuety import Bury, OptionError, Retry, current_job
from queuety.events.listeners import EVENTS, EventName

WATCHED = "tests.integrations.watched_app"


def step(state):
    return {}


def divide(payload):
    return 1 / payload["by"]


@pytest.fixture
def heard(app):
    events = []
    app.register("divide", divide, max_attempts=2, backoff=0)
    for name in EVENTS:
        app.on(name, events.append)
    return events


def test_a_job_that_completes(app, heard):
    job = app.dispatch("divide", {"by": 1}, queue="sums")
    app.flush()

    assert [event.event for event in heard] == ["dispatched", "started", "completed"]
    assert {(event.id, event.handler, event.queue) for event in heard} == {
        (job.id, "divide", "sums")
    }
    assert heard[-1].seconds > 0


def test_a_job_that_fails_is_logged_with_its_exception(app, heard, caplog):
    job = app.dispatch("divide", {"by": 0})
    app.flush()

    assert [(event.event, event.attempt) for event in heard[1:]] == [
        *[("started", 1), ("failed", 1), ("retrying", 1)],
        *[("started", 2), ("failed", 2), ("buried", 2)],
    ]
    errors = [record for record in caplog.records if record.levelno == logging.ERROR]
    assert [(record.job_id, record.exc_info[0]) for record in errors] == [
        (job.id, ZeroDivisionError)
    ] * 2
    assert errors[0].exc_info[1] is heard[2].error


def test_retrying_names_the_cause_and_the_next_queue(app, heard):
    @app.handler("busy")
    def busy(payload):
        raise Retry(60, "slow") from KeyError("k")

    app.dispatch("busy")
    app.flush()

    assert (heard[-1].event, heard[-1].queue, heard[-1].error.type) == (
        *("retrying", "slow", "KeyError"),
    )


def test_each_cancelled_job_is_announced_once(app, heard):
    parent = app.dispatch("divide")
    child = app.dispatch("divide", after=parent)
    batch = app.create_batch([{"handler": "divide"}] * 2).dispatch()
    for _ in range(2):
        parent.cancel()
        batch.cancel()

    cancelled = [event.id for event in heard if event.event == "cancelled"]
    assert cancelled[:2] == [parent.id, child.id]
    assert sorted(cancelled) == sorted(job.id for job in app.jobs())


def test_a_job_that_is_cancelled_as_it_fails_is_not_retrying(app, heard):
    @app.handler("quit")
    def give_notice(payload):
        app.cancel(current_job().id)
        raise ValueError

    app.dispatch("quit")
    app.flush()

    assert heard[-1].event == "cancelled"
    assert "retrying" not in [event.event for event in heard]


def test_every_job_event_has_the_payload_but_not_among_its_fields(app, heard):
    app.dispatch("divide", {"by": 1})
    app.dispatch("divide", {"by": 0})
    app.dispatch("divide", {"by": 2}).cancel()
    app.flush()

    assert {event.event for event in heard} == set(get_args(EventName))
    assert all(event.payload == app.job(event.id).payload for event in heard)
    assert vars(heard[0]) == asdict(heard[0])
    assert "payload" not in str(vars(heard[0]))
    assert pickle.loads(pickle.dumps(heard[3])) == heard[3]


def test_each_new_job_is_announced_once(app, heard):
    twins = [{"handler": "divide", "unique": True}] * 2
    app.batch(twins)
    app.chain([{"handler": "divide"}] * 2).dispatch()
    app.create_batch([{"handler": "divide"}] * 2).dispatch()

    assert sorted(event.id for event in heard) == sorted(job.id for job in app.jobs())
    assert len(heard) == 5


def test_jobs_that_queuety_enqueues_are_announced_too(app, heard, advance):
    app.register("step", len)
    app.workflow("steps").then(step).then(step).dispatch()
    app.create_batch([{"handler": "step"}]).then("step").dispatch()
    app.schedule("hourly", "step", every=3600)
    app.run_schedule("hourly")
    advance(app, 3600)
    app.flush()

    announced = [event.id for event in heard if event.event == "dispatched"]
    assert sorted(announced) == sorted(job.id for job in app.jobs())
    assert len(announced) == 6


def test_a_step_is_announced_in_the_callers_transaction(app, heard, database_url):
    app.migrate()
    with closing(connect(database_url)) as connection:
        app.workflow("steps").then(step).dispatch(connection=connection)
        connection.commit()

    assert [(event.event, event.id) for event in heard] == [("dispatched", app.jobs()[0].id)]


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("error", [ValueError, SystemExit, Bury, asyncio.CancelledError])
def test_a_callbacks_error_harms_no_job(app, error, caplog):
    def fail(event):
        raise error

    app.register("divide", divide, max_attempts=1)
    later = []
    for name in EVENTS:
        app.on(name)(fail)
        app.on(name, later.append)
    good, bad = app.dispatch("divide", {"by": 1}), app.dispatch("divide", {"by": 0})
    app.flush()

    assert good.result(0) == 1
    assert [failure.type for failure in app.job(bad).errors] == ["ZeroDivisionError"]
    assert caplog.text.count("A callback for") == len(later) == 7


@pytest.mark.databases("sqlite")
def test_mistakes_are_refused(app):
    with pytest.raises(OptionError, match="completed"):
        app.on("finished")
    with pytest.raises(OptionError, match="plain function"):
        app.on("failed", asyncio.sleep)
    with pytest.raises(OptionError, match="hook"):
        app.on_startup("open_pool")


@pytest.mark.databases("sqlite")
def test_what_could_never_be_called_is_refused_at_once(app):
    class Notifier:
        async def __call__(self, event): ...

    for callback in (Notifier(), lambda: None, lambda sender, event: None, "notify"):
        with pytest.raises(OptionError, match="plain function of one event"):
            app.on("failed", callback)
    with pytest.raises(OptionError, match="function of no arguments"):
        app.on_startup(lambda context: None)


@pytest.mark.databases("sqlite")
def test_a_dead_executors_job_is_announced(app, start_worker, diary):
    app.dispatch("die")
    assert start_worker(WATCHED, "--burst").wait() == 0

    events = [(entry.event, entry.error) for entry in diary.entries() if entry.event in EVENTS]
    assert events[1:] == [("failed", "WorkerLost"), ("buried", "WorkerLost")]


@pytest.mark.databases("sqlite")
def test_hooks_surround_an_executors_jobs_on_their_loop(app, start_worker, diary):
    job = app.dispatch("loop")
    worker = start_worker(WATCHED, "--burst")
    assert worker.wait() == 0

    assert diary.events()[:5] == [
        "startup",
        "async startup",
        "started",
        "completed",
        "async shutdown",
    ]
    assert {entry.loop for entry in diary.entries() if "async" in entry.event} == {job.result(0)}
    assert "it was closed already" in worker.log
