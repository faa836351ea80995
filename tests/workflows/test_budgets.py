import pytest

from queuety import BudgetUsage, Defer, current_job
from tests.workflows.steps import calls, count, double, echo, first, second, spend, square


def spend_and_fail_once(state):
    current_job().spend(10)
    if current_job().attempt == 1:
        raise ValueError("wasted")


def spend_on_item(state, item):
    current_job().spend(10)


def spend_and_fail(state):
    current_job().spend(10)
    raise ValueError("wasted")


def repeat(state, item):
    return item * 400


def test_a_run_may_use_every_budget_to_the_last_unit(app, flow, finish):
    flow.then(first, cost_units=3).delay(0).for_each("items", double, cost_units=2)
    flow.start_workflows("items", app.workflow("child").then(square))
    flow.max_cost_units(9).max_transitions(4).max_for_each_items(2).max_started_workflows(2)
    run = finish(flow.max_state_bytes(40), items=[1, 2])

    assert run.status == "completed"
    assert run.budget == {
        "cost_units": BudgetUsage(9, 9),
        "transitions": BudgetUsage(4, 4),
        "for_each_items": BudgetUsage(2, 2),
        "state_bytes": BudgetUsage(40, 40),
        "started_workflows": BudgetUsage(2, 2),
    }


def test_work_that_would_pass_a_budget_is_never_enqueued(app, finish):
    def fan_out():
        return app.workflow("test").for_each("items", double)

    spawning = app.workflow("test").start_workflows("items", app.workflow("child").then(square))
    too_tight = {
        "max_cost_units is 2, and the run needs 3": fan_out().max_cost_units(2),
        "max_for_each_items is 2, and the run needs 3": fan_out().max_for_each_items(2),
        "max_transitions is 0, and the run needs 1": fan_out().max_transitions(0),
        "max_state_bytes is 10, and the run needs 17": fan_out().max_state_bytes(10),
        "max_started_workflows is 2, and the run needs 3": spawning.max_started_workflows(2),
    }
    for error, workflow in too_tight.items():
        run = finish(workflow, items=[1, 2, 3])
        assert (run.status, run.budget["cost_units"].used) == ("failed", 0)
        assert error in run.error
    assert app.jobs() == []


def test_a_loop_stops_at_its_budget_and_goes_on_with_a_new_one(app, flow, finish):
    run = finish(flow.then(count).repeat_until("count", "count", 6).max_cost_units(4))
    assert (run.status, run.state["count"]) == ("failed", 4)

    app.retry_workflow(run)
    assert app.workflow_status(run).status == "failed"
    app.retry_workflow(run, max_cost_units=10)
    app.flush()
    assert app.workflow_status(run).budget["cost_units"] == BudgetUsage(6, 10)


def test_what_failed_attempts_spend_counts_before_the_next_step(flow, finish):
    run = finish(flow.then(spend_and_fail_once, backoff=0).then(first).max_cost_units(21))

    assert (run.status, run.current_step, calls) == ("failed", "first", [])
    assert run.budget["cost_units"].used == 21


def test_retrying_buried_jobs_does_not_get_round_the_budget(app, flow, finish):
    run = finish(flow.then(spend_and_fail, max_attempts=1).max_cost_units(5))
    app.retry_buried()

    assert app.flush() == 0
    assert "max_cost_units is 5, and the run needs 11" in app.workflow_status(run).error


def test_an_overdrawn_run_does_not_start_to_wait(flow, finish):
    run = finish(flow.then(spend).wait_for_signal("go").max_cost_units(5), price=9)

    assert "max_cost_units is 5, and the run needs 10" in run.error


def test_an_overdrawn_fan_out_starts_no_more_items(app, flow, finish):
    flow.for_each("items", spend_on_item, max_attempts=1).max_cost_units(70)
    run = finish(flow, items=list(range(50)))

    assert "max_cost_units is 70" in run.error
    assert app.stats()["completed"] < 10
    assert app.stats()["pending"] == 0


def test_an_output_that_does_not_fit_leaves_the_state_as_it_was(flow, finish):
    run = finish(flow.then(echo).then(second).max_state_bytes(80), reply={"text": "x" * 50})

    assert (run.current_step, list(run.state), calls) == ("echo", ["reply"], [])
    assert "max_state_bytes is 80" in run.error


def test_max_payload_bytes_bounds_every_state(make_app):
    app = make_app(max_payload_bytes=1000)
    run = app.workflow("test").for_each("items", repeat, "out").dispatch({"items": list("abcdef")})
    app.flush()

    assert "max_payload_bytes is 1000" in run.status().error


def test_results_that_did_not_fit_are_kept_by_a_retry_that_makes_room(app, flow, finish):
    run = finish(flow.for_each("items", double, "out").max_state_bytes(30), items=["abc", "def"])
    assert "max_state_bytes is 30" in run.error

    app.retry_workflow(run)  # only other results could fit
    app.flush()
    assert calls == ["abc", "def"] * 2

    app.retry_workflow(run, max_state_bytes=100)
    assert app.workflow_status(run).state["out"] == ["abcabc", "defdef"]


def spend_and_defer(state):
    current_job().spend(10)
    raise Defer(0)


@pytest.mark.parametrize("step", [spend_and_fail, spend_and_defer])
def test_a_step_that_overdraws_the_budget_is_not_tried_again(app, flow, finish, step):
    run = finish(flow.then(step, max_attempts=5, backoff=0).max_cost_units(25))

    assert (run.status, run.budget["cost_units"].used) == ("failed", 31)
    assert "max_cost_units is 25, and the run needs 31" in run.error
    assert app.stats()["pending"] == 0


def test_a_last_attempt_that_overdraws_the_budget_gives_both_causes(flow, finish):
    run = finish(flow.then(spend_and_fail, max_attempts=1).max_cost_units(5))

    assert "ValueError: wasted; max_cost_units is 5, and the run needs 11" in run.error


def test_a_step_stopped_by_its_budget_goes_on_with_a_larger_one(app, flow, finish):
    run = finish(flow.then(spend_and_fail_once, backoff=0).max_cost_units(5))
    app.retry_workflow(run, max_cost_units=100)
    app.flush()

    assert app.workflow_status(run).status == "completed"
