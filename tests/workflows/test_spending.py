"""What steps spend while they run, and budgets that children share."""

import pytest

from harness.waiting import wait_until
from queuety import BudgetUsage, OptionError, current_job, current_workflow, durable
from tests.workflows import spending_app
from tests.workflows.steps import call, calls, first


def used(run):
    return run.status().budget["cost_units"].used


def spend_and_watch(state):
    for total in (11, 21):
        current_job().spend(10)
        wait_until(lambda total=total: used(current_workflow()) == total)
    current_job().spend(1)


def costly(state):
    call("costly")
    current_job().spend(2000)


@durable(max_cost_units=15)
async def watcher(run):
    await run.step(spend_and_watch, {})


@durable
async def agent(run):
    await run.step(costly, {})
    await run.step(first, {})


@durable
async def manager(run):
    await run.call(agent)


@durable(max_cost_units=100, share_budget=True)
async def team(run):
    await run.gather(*(run.call(manager) for _ in range(3)))


@pytest.mark.parametrize("kind", ["builder", "durable"])
def test_a_spend_shows_at_once_counts_once_and_lets_the_step_finish(app, flow, kind):
    run = (
        flow.then(spend_and_watch).max_cost_units(15) if kind == "builder" else watcher
    ).dispatch()
    app.flush()

    assert (run.status().status, used(run)) == ("completed", 22)


@pytest.mark.slow
def test_a_spend_survives_its_worker(app, flow, start_worker, diary):
    runs = [flow.then(spending_app.think).dispatch(), spending_app.thinker.dispatch()]
    worker = start_worker(spending_app, "--concurrency", 2, stale_timeout=3)
    wait_until(lambda: [used(run) for run in runs] == [31, 31])
    worker.kill()
    start_worker(spending_app, "--concurrency", 2, stale_timeout=3)
    wait_until(lambda: [used(run) for run in runs] == [61, 61], timeout=60)
    diary.signal("go on")

    for run in runs:
        run.result(timeout=30)
        assert used(run) == 66


@pytest.mark.parametrize("kind", ["builder", "durable"])
def test_descendants_spend_from_a_shared_budget(app, flow, kind):
    middle = app.workflow("manager").run_workflow(app.workflow("agent").then(costly).then(first))
    flow.start_workflows("items", middle, "ids", share_budget=True).wait_for_workflows("ids")
    flow.max_cost_units(100)
    run = flow.dispatch({"items": [1, 2, 3]}) if kind == "builder" else team.dispatch()
    app.flush()

    assert run.status().status == "failed"
    assert f"it shares run {run.id}'s budget: max_cost_units is 100" in run.status().error
    assert "first" not in calls and used(run) == 9 + 2000 * len(calls)

    app.retry_workflow(run, max_cost_units=7000)
    app.flush()
    assert (run.status().status, calls.count("first")) == ("completed", 3)
    assert 6012 <= used(run) <= 6014  # a durable step that was cancelled is made, and paid, anew


def test_an_overdraft_cancels_the_jobs_that_other_children_have_queued(app, flow):
    slow = app.workflow("slow").then(first, queue="elsewhere")
    flow.start_workflows("items", slow, share_budget=True)
    flow.run_workflow(app.workflow("agent").then(costly), share_budget=True).max_cost_units(100)
    run = flow.dispatch({"items": [1, 2]})
    app.flush("default")

    assert [one.status for one in app.workflows() if one.name == "slow"] == ["failed"] * 2
    assert (app.stats()["pending"], used(run)) == (0, 2006)


def test_a_child_keeps_its_own_limit_and_shares_only_if_asked(app, flow):
    child = app.workflow("child").then(costly)
    flow.run_workflow(child).run_workflow(child.then(first).max_cost_units(2002), share_budget=True)
    run = flow.max_cost_units(5000).dispatch()
    tight = (
        app.workflow("tight")
        .run_workflow(app.workflow("c").then(first).max_cost_units(0), share_budget=True)
        .dispatch()
    )
    app.flush()

    assert run.status().budget["cost_units"] == BudgetUsage(2004, 5000)
    assert (tight.status().status, used(tight)) == ("failed", 1)


@pytest.mark.databases("sqlite")
def test_share_budget_must_be_a_flag(app, flow):
    with pytest.raises(OptionError, match="share_budget must be"):
        flow.run_workflow(app.workflow("child").then(first), share_budget="no").dispatch()
    with pytest.raises(OptionError, match="share_budget must be"):
        durable(agent.__wrapped__, name="bad", share_budget="no")
