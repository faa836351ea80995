import pytest

from tests.workflows.steps import broken, calls, first, second, square, third, undo_first


@pytest.fixture
def squaring(app):
    return app.workflow("squaring").then(square)


def test_a_child_gets_the_state_and_gives_back_its_own(app, flow, finish):
    child = app.workflow("child").then(second)
    run = finish(flow.on_queue("flows").then(first).run_workflow(child).run_workflow(child, "kid"))

    assert (run.state["second"], run.state["kid"]["second"]) == (2, 2)
    assert [one.parent_id for one in app.workflows()] == [run.id, run.id, None]
    assert {job.queue for job in app.jobs()} == {"flows"}


def test_a_failed_grandchild_fails_the_family_and_a_retry_reaches_it(app, flow, finish):
    broken.add("second")
    child = app.workflow("child").run_workflow(app.workflow("grandchild").then(first).then(second))
    run = finish(flow.run_workflow(child).then(third))
    assert "second is broken" in run.error

    broken.clear()
    app.retry_workflow(run)
    app.flush()
    assert [one.status for one in app.workflows()] == ["completed"] * 3
    assert calls == ["first", "second", "second", "third"]


def test_children_found_at_run_time_are_gathered_in_order(flow, finish, squaring):
    flow.start_workflows("items", squaring, "ids").then(first).wait_for_workflows("ids", "kids")
    run = finish(flow, items=[3, {"item": 1, "note": "a dict is the state"}, 2])

    assert [kid["square"] for kid in run.state["kids"]] == [9, 1, 4]
    assert run.state["kids"][1]["note"] == "a dict is the state"


def test_a_retry_keeps_the_children_that_completed(app, flow, finish, squaring):
    broken.add("square 2")
    flow.start_workflows("items", squaring, "ids").wait_for_workflows("ids", "kids")
    run = finish(flow, items=[1, 2, 3])
    assert f"its child, run {run.state['ids'][1]}, failed" in run.error

    broken.clear()
    app.retry_workflow(run)
    app.flush()
    assert len(app.workflow_status(run).state["kids"]) == 3
    assert sorted(calls) == ["square 1", "square 2", "square 2", "square 3"]


def test_the_first_child_to_complete_cancels_the_others(app, flow, finish):
    flow.start_workflows("items", app.workflow("child").wait_for_signal("go"), "ids")
    run = finish(flow.wait_for_workflows("ids", "kids", mode="first_success"), items=[1, 2, 3])
    assert run.waiting_for == "1 more of its 3 children"

    app.signal(run.state["ids"][1], "go")
    assert app.workflow_status(run).state["kids"] == [{"item": 2}]
    statuses = [app.workflow_status(child).status for child in run.state["ids"]]
    assert statuses == ["cancelled", "completed", "cancelled"]


def test_cancelling_a_parent_cancels_and_compensates_its_children(app, flow, finish):
    child = app.workflow("child").then(first).compensate_with(undo_first).wait_for_signal("go")
    app.cancel_workflow(finish(flow.run_workflow(child)))
    app.flush()

    assert [one.status for one in app.workflows()] == ["cancelled", "cancelled"]
    assert calls == ["first", "undo first"]


def test_children_of_a_run_that_fails_as_it_starts_them_never_run(app, flow, finish, squaring):
    flow.start_workflows("items", squaring).then(first).max_transitions(1)
    finish(flow.compensate_on_failure(), items=[1, 2])

    assert [one.status for one in app.workflows()] == ["cancelled", "cancelled", "failed"]
    assert calls == []


@pytest.mark.parametrize("stranger", [1, "1", [1], 2**70])
def test_only_its_own_children_can_be_waited_for(app, flow, finish, stranger):
    app.workflow("other").wait_for_signal("go").dispatch()

    assert "not the id of a run" in finish(flow.wait_for_workflows("ids"), ids=[stranger]).error


def test_a_loop_that_nests_its_childrens_states_too_deep_fails_the_run(app, flow):
    flow.run_workflow(app.workflow("child").delay(0), "kid").repeat_until("child", "never")

    assert "nested more than 100 levels deep" in flow.dispatch().status().error
