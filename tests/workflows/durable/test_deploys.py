"""Code that changes under a run, and forks."""

import re

import pytest

from queuety import OptionError, WorkflowStateError, job
from tests.workflows.durable import steps
from tests.workflows.durable.steps import broken, do, double, other, ran


async def original(run):
    first = await run.step(do, "a")
    await run.wait_for_signal("go")
    return first, await run.step(do, "b"), run.version


async def another_step(run):
    await run.step(other, "a")


async def other_arguments(run):
    await run.step(do, "z")


async def fewer_steps(run):
    await run.step(do, "a")


async def another_wait(run):
    await run.step(do, "a")
    await run.sleep(1)


@job(aliases=["tests.workflows.durable.steps.do"])
def successor(name: str, loudly: bool = False) -> str:
    return do(name)


@pytest.mark.parametrize(
    ("changed", "difference"),
    [
        (another_step, r"step 0 was recorded as step\(.*do\), and .* asks for step\(.*other\)"),
        (other_arguments, "step 0 .* other arguments"),
        (fewer_steps, r"step 1 was recorded as wait_for_signal\(go\), and the code now returns"),
        (another_wait, r"step 1 .* asks for sleep\(\)"),
    ],
)
def test_a_run_pauses_at_the_first_difference_until_a_fix(app, start, deploy, changed, difference):
    handle = start(original)
    deploy(changed)
    app.signal(handle, "go")
    app.flush()
    assert (handle.status().status, ran) == ("paused", ["a"])
    assert re.search(difference, handle.status().error)

    deploy(original)
    app.resume_workflow(handle)
    app.flush()

    assert (handle.result(0), handle.status().error) == (["A", "B", 1], None)


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("renamed", [successor, other])
def test_a_renamed_step_is_matched_by_its_alias(app, start, deploy, monkeypatch, renamed):
    async def flow(run):
        return await run.step(renamed, "a"), (await run.wait_for_signal("go")).name

    handle = start(original)
    if renamed is other:
        monkeypatch.setattr(steps, "do", other)
    deploy(flow)
    app.signal(handle, "go")
    app.flush()

    assert (handle.result(0), ran) == (["A", "go"], ["a"])


def test_older_code_leaves_a_run_to_newer(app, start, deploy, advance):
    handle = start(original, version=2)
    deploy(another_step, version=1)
    app.signal(handle, "go")
    app.flush()
    record = handle.status()
    assert (record.status, record.waiting_for) == (
        "waiting",
        "a worker whose flow has version 2 or later",
    )

    deploy(original, version=3)
    advance(app, 60)
    app.flush()

    assert handle.result(0) == ["A", "B", 2]


@pytest.mark.parametrize(
    ("from_step", "again"), [(None, ""), (2, "b"), (0, "ab"), ("do", "ab"), ("go", "b")]
)
def test_a_fork_keeps_what_was_recorded_before_its_step(app, start, from_step, again):
    old = start(original)
    app.signal(old, "go")
    app.flush()
    ran.clear()

    new = app.fork_workflow(old, from_step)
    app.signal(new, "go")
    app.flush()

    assert (new.id > old.id, new.result(0), ran) == (True, old.result(0), list(again))
    assert "forked" in [event.type for event in app.workflow_timeline(new)]


def test_a_fork_starts_by_default_where_the_run_stopped(app, start, deploy):
    async def flow(run):
        await run.step(do, f"run {run.id}")
        try:
            return await run.step(do, "a")
        except Exception:
            await run.step(do, "undo")
            raise

    async def changed(run):
        await run.step(do, "a")
        return await run.step(double, 2)

    broken.add("a")
    failed = start(flow)
    broken.clear()
    fork = app.fork_workflow(failed)
    app.flush()
    assert (fork.result(0), ran) == ("A", [f"run {failed.id}", "a", "undo", "a"])

    paused = start(original)
    deploy(changed)
    app.signal(paused, "go")
    app.flush()
    fork = app.fork_workflow(paused)
    app.flush()
    assert (paused.status().status, fork.result(0), ran[4:]) == ("paused", 4, ["a"])


@pytest.mark.databases("sqlite")
def test_what_cannot_be_forked_is_refused(app, start):
    with pytest.raises(OptionError, match=r"has no step 'nope'.*named do, go"):
        app.fork_workflow(start(original), "nope")
    with pytest.raises(WorkflowStateError, match="not a durable function's"):
        app.fork_workflow(app.workflow("built").delay(1).dispatch())
