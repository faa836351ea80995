"""`catch`, `on_cancel`, `finally_` and the workflow events, for both kinds of workflow."""

import asyncio
from contextlib import closing

import pytest

from harness.databases import connect
from queuety import (
    JobStateError,
    OptionError,
    RunCancelled,
    RunEvent,
    current_workflow,
    durable,
    job,
    tagged,
)
from tests.workflows.steps import broken, call, calls, first, second, undo_first

ENDINGS = ("workflow_completed", "workflow_failed", "workflow_cancelled")


@job
async def hook(name: str):
    call(f"{name}: {(await current_workflow().astatus()).status}")


@durable(name="test")
async def function(run):
    await run.step(first, {})
    try:
        await run.wait_for_signal("go")
    except RunCancelled:
        await run.step(undo_first, {})
        raise


def hooked(flow):
    flow.catch(hook.pending("catch")).on_cancel(hook.pending("on_cancel"))
    return flow.finally_(hook.pending("finally"))


@pytest.fixture(params=["builder", "durable"])
def pending(request, flow):
    flow.then(first).compensate_with(undo_first).wait_for_signal("go")
    return hooked(flow if request.param == "builder" else function.pending())


@pytest.fixture
def events(app):
    heard = []
    for name in ENDINGS:
        app.on(name, heard.append)
    return heard


def test_a_run_that_completes_calls_only_finally(app, pending, events):
    of_jobs = []
    app.on("completed", of_jobs.append)
    run = asyncio.run(pending.adispatch())
    app.flush()
    assert (calls, events) == (["first"], [])

    app.signal(run, "go")
    app.flush()
    assert calls == ["first", "finally: completed"]
    assert events == [RunEvent("workflow_completed", run.id, "test")]
    assert {event.event for event in of_jobs} == {"completed"}
    assert app.workflow_status(events[0]).status == "completed"


def test_hooks_come_once_and_events_each_time(app, pending, events):
    broken.add("first")
    run = pending.dispatch()
    app.flush()
    app.retry_workflow(run)
    app.flush()
    broken.clear()
    app.retry_workflow(run)
    app.signal(run, "go")
    app.flush()

    assert calls == ["first", "catch: failed", "finally: failed", "first", "first"]
    assert [event.event for event in events] == [ENDINGS[1], ENDINGS[1], ENDINGS[0]]
    assert "first is broken" in events[0].error and events[2].error is None


def test_finally_waits_for_the_undoing(app, pending, events):
    run = pending.dispatch()
    app.flush()
    assert run.cancel() and not run.cancel()
    assert [event.event for event in events] == ["workflow_cancelled"]
    app.flush()

    assert sorted(calls[1:3]) == ["on_cancel: cancelled", "undo first"]
    assert calls[3:] == ["finally: cancelled"]


def test_a_hook_takes_the_runs_queue_and_its_failure_changes_nothing(app, pending):
    broken.add("finally: completed")
    run = pending.on_queue("slow").dispatch()
    app.signal(run, "go")
    app.flush("slow")

    assert [job.queue for job in app.jobs(status="buried")] == ["slow"]
    assert (run.status().status, run.status().budget["cost_units"].used) == ("completed", 1)


@pytest.mark.databases("sqlite")
def test_a_hook_inherits_the_runs_tags(app):
    with tagged(tenant=7, trace="a"):
        hooked(function.pending()).tags(trace=None, user=1).dispatch().cancel()

    hooks = [job for job in app.jobs() if job.handler.endswith(".hook")]
    assert [job.tags for job in hooks] == [{"tenant": 7, "user": 1}] * 2


def test_each_child_has_its_own(app, flow, events):
    child = hooked(app.workflow("child").wait_for_signal("never"))
    run = flow.start_workflows("items", child).then(second).delay(60).dispatch({"items": [1, 2]})
    app.flush()
    run.cancel()
    app.flush()

    assert sorted(calls[1:]) == ["finally: cancelled"] * 2 + ["on_cancel: cancelled"] * 2
    assert [event.parent_id for event in events] == [None, run.id, run.id]


def test_they_commit_with_the_caller(app, flow, database_url):
    app.migrate()
    hooked(flow.then(first).max_cost_units(0))
    with closing(connect(database_url)) as caller:
        for end in (caller.rollback, caller.commit):
            flow.dispatch(connection=caller)
            end()
    app.flush()

    assert calls == ["catch: failed", "finally: failed"]


@pytest.mark.databases("sqlite")
def test_mistakes_are_named_even_under_a_fake(app):
    with app.fake() as fake:
        for error, bad in [
            ("a job or a handler's name", 3),
            ("cannot take `after`", {"handler": "x", "after": [1]}),
            ("debounce_for cannot be used", {"handler": "x", "debounce_for": 1}),
        ]:
            with pytest.raises(OptionError, match=error):
                app.workflow("bad").then(first).catch(bad).dispatch()
        sent = hooked(function.pending())
        sent.dispatch()
        with pytest.raises(JobStateError, match="already written"):
            sent.catch("x")

    assert (len(fake.workflows), fake.jobs) == (1, [])
