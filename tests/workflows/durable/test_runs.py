"""A durable function's run is a workflow run like any other."""

import asyncio
from contextlib import closing
from datetime import date

import pytest

from harness.databases import connect
from queuety import (
    JobStateError,
    OptionError,
    PayloadError,
    ResultTimeout,
    StepFailed,
    WorkflowFailed,
    durable,
    tagged,
)
from tests.workflows.durable import steps
from tests.workflows.durable.steps import do, double, ran


@durable
async def twice(run, number: int) -> int:
    return await run.step(double, number)


def test_a_run_commits_with_the_callers_rows(app, database_url):
    app.migrate()
    with closing(connect(database_url)) as caller:
        twice.pending(1).using(caller).dispatch()
        caller.rollback()
        handle = twice.pending(2).using(caller).dispatch()
        caller.commit()
    app.flush()

    assert (handle.result(0), len(app.workflows())) == (4, 1)


def test_an_idempotency_key_gives_the_earlier_run(app):
    first, second = (twice.pending(n).idempotency_key("k").dispatch() for n in (1, 2))
    app.flush()

    assert (second.id, second.duplicate, second.result(0)) == (first.id, True, 2)


def test_the_result_can_be_awaited(app):
    async def main():
        handle = await twice.adispatch(21)
        with pytest.raises(ResultTimeout, match="still running"):
            await handle.aresult(0.01)
        result, _ = await asyncio.gather(handle.aresult(30), asyncio.to_thread(app.flush))
        return result

    assert asyncio.run(main()) == 42


def test_a_builders_result_is_its_last_state(app):
    done = app.workflow("built").delay(0).dispatch({"a": 1})
    waiting = app.workflow("built").delay(60).dispatch()
    waiting.cancel()
    app.flush()

    assert done.result(0) == {"a": 1}
    with pytest.raises(WorkflowFailed, match="was cancelled"):
        waiting.result(0)


@pytest.mark.parametrize(
    ("budget", "limit"),
    [
        ("max_cost_units", 10),
        ("max_transitions", 3),
        ("max_for_each_items", 2),
        ("max_state_bytes", 500),
        ("max_started_workflows", 0),
    ],
)
def test_a_budget_fails_the_run_and_a_larger_one_lets_it_go_on(app, start, budget, limit):
    async def flow(run):
        await run.step(steps.spend, 20)
        await run.gather(*(run.step(do, name * 300) for name in "abc"))
        return await run.call(twice, 4)

    handle = start(flow, **{budget: limit})
    assert budget in handle.status().error
    app.retry_workflow(handle, **{budget: 10_000})
    app.flush()

    assert (handle.result(0), len(ran)) == (8, 3)
    assert handle.status().budget["cost_units"].used == 25


def test_the_deadline_fails_a_waiting_run(app, start, advance):
    async def flow(run):
        return (await run.wait_for_signal("go")).name

    handle = start(flow, must_complete_within=60)
    advance(app, 60)
    app.flush()
    assert "deadline" in handle.status().error
    app.retry_workflow(handle)
    app.signal(handle, "go")
    app.flush()

    assert handle.result(0) == "go"


@pytest.mark.databases("sqlite")
def test_steps_and_children_take_the_runs_queue_unless_they_have_their_own(app, deploy):
    async def flow(run):
        await run.step(steps.Tomorrow(date.min))
        await run.step(steps.flaky)
        await run.call(twice, 1)

    deploy(flow, queue="declared").pending().on_queue("given").dispatch()
    app.flush()

    assert [job.queue for job in app.jobs()] == ["given", "mail", "given"]


def test_steps_and_children_inherit_the_runs_tags(app, deploy):
    async def flow(run):
        await run.step(steps.Tomorrow.pending(date.min).tags(tenant=8))
        with tagged(request=None):
            await run.call(twice, 1)

    with tagged(tenant=1, region="eu"):
        deploy(flow).pending().tags({"tenant": 7}, request="r").dispatch()
    app.flush()

    assert [job.tags for job in app.jobs()] == [
        {"tenant": 7, "region": "eu"},
        {"tenant": 8, "region": "eu", "request": "r"},
    ]
    assert app.count_jobs(tags={"region": "eu"}) == 2


def test_a_step_waits_for_its_limits_and_its_keys_turn(app, start, advance):
    async def flow(run):
        days = (steps.Tomorrow.pending(date(2030, 1, day)) for day in (1, 2, 3))
        limited = (each.rate_limit(2, 60).fair_key("tenant") for each in days)
        return [day.day for day in await run.gather(*map(run.step, limited))]

    handle = start(flow)
    assert [step.status for step in handle.status().steps] == ["completed"] * 2 + ["running"]
    advance(app, 61)
    app.flush()

    assert handle.result(0) == [2, 3, 4]


def test_a_step_that_expires_behind_a_hold_raises_in_the_function(app, start, advance):
    async def flow(run):
        step = steps.Tomorrow.pending(date.min).rate_limit(9, 1, "api").expires_after(60)
        try:
            await run.step(step)
        except StepFailed as error:
            return error.message

    app.hold("api", 3600)
    handle = start(flow)
    assert handle.status().status == "running"
    advance(app, 61)
    app.flush()

    assert "expired" in handle.result(0)


@pytest.mark.parametrize("action", ["cancel_jobs", "delete_jobs"])
@pytest.mark.parametrize("flushes_first", [False, True])
def test_a_run_whose_job_is_taken_away_fails_and_can_be_retried(
    app, deploy, advance, action, flushes_first
):
    async def flow(run):
        return (await run.step(steps.Tomorrow.pending(date.min).delay(60))).day

    handle = deploy(flow).dispatch()
    if flushes_first:
        app.flush()
    assert getattr(app, action)(workflow=handle.id, status="pending") == 1
    app.flush()
    assert handle.status().status == "failed"
    app.retry_workflow(handle)
    app.flush()
    advance(app, 60)
    app.flush()

    assert handle.result(0) == 2


@pytest.mark.databases("sqlite")
def test_a_fake_records_the_run_and_its_arguments(app):
    with app.fake() as fake:
        handle = twice.dispatch(3)
        with pytest.raises(JobStateError, match=r"app\.fake\(\)"):
            handle.result()

    fake.assert_workflow_dispatched(twice, where=lambda state: state == {"number": 3}, times=1)
    assert app.workflows() == []


@pytest.mark.databases("sqlite")
def test_bad_definitions_and_arguments_are_refused(app):
    async def no_run():
        pass

    for mistake, complaint in [
        (lambda: durable(do), "must be an `async def`"),
        (lambda: durable(no_run), "must take the run"),
        (lambda: durable("name"), "as a keyword"),
        (lambda: durable(double, max_cost_unit=1), "max_cost_units"),
        (lambda: durable(double, version="1"), "version"),
    ]:
        with pytest.raises(OptionError, match=complaint):
            mistake()
    with pytest.raises(PayloadError, match="number"):
        twice.dispatch("two")
    assert app.workflows() == []
