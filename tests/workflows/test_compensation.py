import pytest

from queuety import WorkflowStateError
from tests.workflows.steps import (
    broken,
    call,
    calls,
    count,
    echo,
    first,
    second,
    third,
    undo_first,
    undo_second,
)


def undo_count(state):
    call(f"undo {state['count']} after {state['last']}")


def undo_last(state):
    call(f"undo {state['last']}")


@pytest.mark.parametrize("padding", ["", "x" * 20_000], ids=["small", "large"])
def test_each_pass_of_a_loop_is_undone_with_what_it_returned(app, flow, finish, padding):
    flow.then(count).compensate_with(undo_count).repeat_until("count", "enough").then(first)
    run = finish(flow.wait_for_signal("never"), padding=padding)
    app.cancel_workflow(run)
    app.flush()

    assert calls[4:] == ["undo 3 after first", "undo 2 after first", "undo 1 after first"]
    assert app.workflow_status(run).state["count"] == 3


def test_a_later_step_cannot_hide_what_is_to_be_undone(flow, finish):
    broken.add("third")
    flow.then(first).compensate_with(undo_last).then(second).compensate_with(undo_last)
    finish(flow.then(third).compensate_on_failure())

    assert calls[3:] == ["undo second", "undo first"]


def test_an_output_that_did_not_fit_the_state_still_reaches_its_compensation(flow, finish):
    flow.then(echo).compensate_with(undo_last).max_state_bytes(80).compensate_on_failure()
    finish(flow, reply={"last": "x" * 50})

    assert calls == ["undo " + "x" * 50]


def test_children_are_undone_before_the_steps_that_came_before_them(app, flow, finish):
    grandchild = app.workflow("grandchild").then(third).compensate_with(undo_last)
    child = app.workflow("child").then(second).compensate_with(undo_second)
    child.run_workflow(grandchild.wait_for_signal("never"))
    run = finish(flow.then(first).compensate_with(undo_first).run_workflow(child))
    app.cancel_workflow(run)
    assert app.workflow_status(run).waiting_for == "its children to stop and be compensated"

    app.flush()
    assert calls[3:] == ["undo third", "undo second", "undo first"]
    assert [one.waiting_for for one in app.workflows()] == [None] * 3


def test_a_run_is_neither_retried_nor_purged_while_its_children_are_undone(app, flow):
    broken.add("third")
    child = app.workflow("child").then(second).compensate_with(undo_second, queue="slow")
    flow.then(first).compensate_with(undo_first).start_workflows("items", child.delay(60))
    run = flow.wait_for_signal("go").then(third).compensate_on_failure().dispatch({"items": [1, 2]})
    app.pause("slow")
    app.flush()
    app.signal(run, "go")
    app.flush()
    app.purge(0)
    with pytest.raises(WorkflowStateError, match="compensations"):
        app.retry_workflow(run)
    assert calls[-1] == "third"

    app.resume("slow")
    app.flush()
    assert calls[-3:] == ["undo second", "undo second", "undo first"]


def book(app):
    return app.workflow("book").then(second).compensate_with(undo_second)


@pytest.mark.parametrize("ending", ["cancelled", "failed"])
def test_a_child_that_has_completed_is_undone_too(app, flow, finish, ending):
    broken.add("third")
    flow.then(first).compensate_with(undo_first).run_workflow(book(app))
    flow.run_workflow(app.workflow("nothing to undo").then(count))
    run = finish(flow.wait_for_signal("go").then(third).compensate_on_failure())
    app.cancel_workflow(run) if ending == "cancelled" else app.signal(run, "go")
    app.flush()

    assert calls[-2:] == ["undo second", "undo first"]
    assert [one.status for one in app.workflows()] == ["completed", "cancelled", ending]
    assert app.workflow_status(app.workflows()[1]).steps[0].status == "compensated"
    app.purge(0)
    assert app.workflows() == []


def test_a_cancellation_reaches_through_completed_children_however_old(app, flow, finish):
    child = app.workflow("child").run_workflow(app.workflow("middle").run_workflow(book(app)))
    child.start_workflows("items", app.workflow("left running").wait_for_signal("never"))
    flow.then(first).compensate_with(undo_first).run_workflow(child)
    run = finish(flow.wait_for_signal("never"), items=[1])
    app.purge(0)
    app.cancel_workflow(run)
    app.flush()

    assert calls == ["first", "second", "undo second", "undo first"]
    assert [one.status for one in app.workflows()] == ["cancelled"] * 5
    app.purge(0)
    assert app.workflows() == []


def test_a_deadline_reaches_through_a_completed_child(app, flow, finish, advance):
    child = app.workflow("child").start_workflows("items", app.workflow("left").delay(600))
    finish(flow.run_workflow(child).delay(600).must_complete_within(60), items=[1])
    advance(app, 61)
    app.flush()

    assert [one.status for one in app.workflows()] == ["failed", "completed", "failed"]


def test_a_run_that_has_completed_cannot_itself_be_undone(app, flow, finish):
    run = finish(flow.run_workflow(book(app)))

    assert not any(app.cancel_workflow(one) for one in app.workflows())
    assert (app.flush(), app.workflow_status(run).status) == (0, "completed")
