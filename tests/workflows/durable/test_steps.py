"""Steps, their results and their failures."""

import asyncio
from datetime import date

import pytest

from queuety import JobStateError, StepFailed, WorkflowFailed, WorkflowStateError, current_job
from tests.chunks.chunked_jobs import Item
from tests.workflows.durable import steps
from tests.workflows.durable.steps import Report, Tomorrow, broken, do, double, ran

pytestmark = pytest.mark.usefixtures("_both_ways")


def test_every_kind_of_step_runs_once_as_a_job_and_keeps_its_types(app, start):
    async def flow(run, day: date) -> Report:
        day = await run.step(Tomorrow(day))
        day = await run.step(Tomorrow.pending(day).on_queue("dates"))
        pages = [await run.step(double, 2), await run.step(steps.flaky)]
        await run.step(do, name="a")
        return await run.step(steps.report, day, pages)

    handle = start(flow, date(2030, 1, 1))

    assert handle.result(0) == Report(date(2030, 1, 3), [4, 2])
    assert ran == ["a"]
    record = handle.status()
    assert (record.status, record.state, record.version) == ("completed", {"day": "2030-01-01"}, 1)
    assert record.result == {"day": "2030-01-03", "pages": [4, 2]}
    assert [(step.position, step.name, step.result) for step in record.steps][2:5] == [
        (2, "double", 4),
        (3, "flaky", 2),
        (4, "do", "A"),
    ]
    jobs = [app.job(step.job_id) for step in record.steps]
    assert [job.queue for job in jobs[:4]] == ["default", "dates", "default", "mail"]
    assert {(job.workflow_id, str(job.payload), job.result) for job in jobs} == {
        (handle.id, "{}", None)
    }
    assert len(app.jobs()) == 6


def test_a_history_of_many_pages_is_read_back_whole(start):
    async def flow(run, text):
        return [len(await run.step(do, text * size)) for size in (1, 40, 0, 300, 1, 1, 1)]

    assert start(flow, "é" * 1000).result(0) == [1000, 40_000, 0, 300_000, 1000, 1000, 1000]
    assert len(ran) == 7


def test_an_uncaught_failure_fails_the_run_and_a_retry_goes_on_from_there(app, start):
    async def flow(run):
        return [await run.step(do, name) for name in "abc"]

    broken.add("b")
    handle = start(flow)
    with pytest.raises(WorkflowFailed, match=r"step 'do': .*b is broken"):
        handle.result(0)
    app.retry_workflow(handle)
    app.flush()
    assert handle.status().status == "failed"

    broken.clear()
    app.retry_workflow(handle)
    app.flush()

    assert handle.result(0) == ["A", "B", "C"]
    assert ran == list("abbbc")
    assert app.jobs(status="buried") == []


def test_retrying_the_buried_step_retries_its_run(app, start):
    async def flow(run):
        return await run.step(do, "a")

    broken.add("a")
    handle = start(flow)
    broken.clear()
    app.retry(app.jobs(status="buried")[0].id)
    app.flush()

    assert (handle.result(0), ran) == ("A", ["a", "a"])


def test_a_step_that_fails_again_after_a_retry_of_its_job_stays_buried(app, start):
    async def flow(run):
        return await run.step(do, "a")

    broken.add("a")
    handle = start(flow)
    [buried] = app.jobs(status="buried")
    app.retry(buried.id)
    app.flush()
    assert (handle.status().status, app.job(buried.id).status) == ("failed", "buried")
    broken.clear()
    assert app.retry_buried() == 1
    app.flush()

    assert (handle.result(0), ran) == ("A", ["a", "a", "a"])


def test_retrying_a_job_that_another_has_replaced_does_not_disturb_the_run(app, start):
    async def flow(run):
        return await run.step(do, "a")

    broken.add("a")
    handle = start(flow)
    [replaced] = app.jobs(status="buried")
    broken.clear()
    app.retry_workflow(handle)
    app.retry(replaced.id)
    app.flush()

    assert (handle.result(0), ran, app.job(replaced.id).status) == ("A", ["a", "a"], "cancelled")


def test_a_caught_failure_is_final_and_is_purged_with_its_run(app, start, advance):
    async def flow(run):
        try:
            await run.step(do, "a")
        except StepFailed as error:
            await run.wait_for_signal("go")
            return error.type, error.message

    broken.add("a")
    handle = start(flow)
    [buried] = app.jobs(status="buried")
    with pytest.raises(JobStateError, match="has gone on from its failure"):
        app.retry(buried.id)
    assert app.retry_buried() == app.retry_jobs(workflow=handle.id) == 0
    app.signal(handle, "go")
    app.flush()
    assert handle.result(0) == ["Bury", "a is broken"]

    advance(app, 400 * 86400)
    app.purge()
    assert (app.workflows(), app.jobs()) == ([], [])


def test_keep_for_does_not_keep_a_caught_failure_past_its_run(app, start, advance):
    async def flow(run):
        with pytest.raises(StepFailed):
            await run.step(steps.kept.pending("a"))

    broken.add("a")
    start(flow)
    assert [(job.status, job.keep_for) for job in app.jobs()] == [("buried", 30 * 86400)]
    advance(app, 8 * 86400)
    app.purge()

    assert (app.workflows(), app.jobs()) == ([], [])


def test_a_failure_that_escapes_after_it_was_undone_cannot_be_retried(app, start):
    async def flow(run):
        try:
            await run.step(do, "a")
        finally:
            await run.step(do, "undo")

    broken.add("a")
    handle = start(flow)

    assert (handle.status().status, ran) == ("failed", ["a", "undo"])
    with pytest.raises(WorkflowStateError, match="fork the run"):
        app.retry_workflow(handle)


@pytest.mark.databases("sqlite")
def test_a_result_that_cannot_be_stored_fails_the_step_or_the_run(start):
    async def flow(run):
        with pytest.raises(StepFailed, match="ResultNotStored"):
            await run.step(steps.unstorable)
        await run.step(do, "after")
        return object()

    record = start(flow).status()

    assert (record.status, ran) == ("failed", ["after"])
    assert "ResultNotStored" in record.error


def test_an_error_of_the_function_itself_is_retried_after_a_fix(app, start, deploy):
    async def flow(run):
        return (await run.step(do, "a")).lowr()

    async def fixed(run):
        return (await run.step(do, "a")).lower()

    handle = start(flow)
    assert "AttributeError" in handle.status().error
    assert any("in flow" in (event.detail or "") for event in app.workflow_timeline(handle))
    deploy(fixed)
    app.retry_workflow(handle)
    app.flush()

    assert (handle.result(0), ran) == ("a", ["a"])


@pytest.mark.databases("sqlite")
def test_the_time_and_the_uuids_are_the_same_in_every_replay(app, start, advance):
    async def flow(run):
        began, ids = run.now(), [str(run.uuid()), str(run.uuid())]
        await run.step(do, f"{began} {ids} {run.id}")  # a replay that differed would pause the run
        await run.sleep(60)
        return ids, (run.now() - began).total_seconds()

    first, second = start(flow), start(flow)
    advance(app, 60)
    app.flush()

    assert len({*first.result(0)[0], *second.result(0)[0]}) == 4
    assert first.result(0)[1] >= 60


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda run: asyncio.sleep(1), "may await only its run's own calls"),
        (lambda run: asyncio.sleep(0), "may await only its run's own calls"),
        (lambda run: asyncio.to_thread(print), "may await only its run's own calls"),
        (lambda run: asyncio.gather(run.step(do, "a")), "may await only its run's own calls"),
        (lambda run: run.step(double(1)), "write run.step(double, ...)"),
        (lambda run: run.step(lambda: 1), "top level"),
        (lambda run: run.step("do"), "a step must be a function"),
        (lambda run: run.step(do), "name"),
        (lambda run: run.step(double, "two"), "number"),
        (lambda run: run.step(Tomorrow.pending(date.min).unique()), "cannot be unique"),
        (lambda run: run.step(Tomorrow.pending(date.min).debounce_for(1)), "debounce"),
        (lambda run: run.step(Item(1)), "cannot use handle_many"),
        (lambda run: run.call(do), "a @durable function"),
        (lambda run: run.gather([run.sleep(1)]), "each as an argument of its own"),
        (lambda run: run.race(), "needs something to wait for"),
        (lambda run: run.sleep(-1), "the time to sleep"),
        (lambda run: run.wait_for_signal(), "needs the name of a signal"),
    ],
)
def test_a_mistake_fails_the_run_and_says_why(start, mistake, complaint):
    async def flow(run):
        await mistake(run)

    assert complaint in start(flow).status().error
    assert ran == []


def test_only_a_step_can_spend_since_a_replay_would_spend_again(start):
    async def flow(run):
        current_job().spend(5)

    record = start(flow).status()

    assert "only its steps can spend" in record.error
    assert record.budget["cost_units"].used == 0


def test_a_step_joins_a_sequence_only_if_its_failure_would_not_hold_it(start):
    async def flow(run, on_burial: str):
        step = Tomorrow.pending(date(2030, 1, 1)).sequence_key("a").sequence_on_burial(on_burial)
        return (await run.step(step)).day

    assert start(flow, "continue").result(0) == 2
    with pytest.raises(WorkflowFailed, match='needs sequence_on_burial="continue"'):
        start(flow, "hold").result(0)
