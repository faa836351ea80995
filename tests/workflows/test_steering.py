import pytest

from queuety import WorkflowNotFound, WorkflowStateError, current_job, current_workflow
from tests.workflows.steps import (
    broken,
    call,
    calls,
    double,
    first,
    second,
    third,
    undo_first,
    undo_items,
    undo_second,
)


def cancel_own_run(state):
    current_workflow().cancel()
    return {"reserved": True}


def release(state):
    call(f"release {state['reserved']}")


def retry_own_run(state):
    """Is still running when its sibling has failed the run, and when somebody retries it."""
    call("slow")
    app = current_job().app
    [sibling] = [job for job in app.jobs() if job.status == "pending"]
    app.bury(sibling)
    app.retry_workflow(current_workflow())
    return {"slow": True}


@pytest.fixture
def saga(flow):
    return flow.then(first).compensate_with(undo_first).then(second).compensate_with(undo_second)


def test_a_paused_run_finishes_its_step_and_starts_no_other(app, flow):
    run = flow.then(first).then(second).dispatch()
    app.pause_workflow(run)
    app.flush()
    paused = run.status()
    assert (paused.status, paused.current_step, paused.state["first"]) == ("paused", "second", 1)

    app.resume_workflow(run)
    app.flush()
    assert (run.status().status, calls) == ("completed", ["first", "second"])


def test_a_paused_run_keeps_its_signal_past_the_timeout(app, flow, advance):
    run = flow.wait_for_signal("go", timeout=60).dispatch()
    app.pause_workflow(run)
    app.signal(run, "go")
    advance(app, 100)
    app.flush()
    assert run.status().status == "paused"

    app.resume_workflow(run)
    assert run.status().status == "completed"


def test_a_retry_keeps_finished_steps_and_branches(app, flow, finish):
    broken.add(3)
    run = finish(flow.then(first).for_each("items", double, "doubled"), items=[1, 2, 3, 4, 5])
    assert (run.status, run.error) == ("failed", "step 'double': Bury: 3 is broken")

    broken.clear()
    app.retry_workflow(run.id)
    app.flush()
    assert app.workflow_status(run).state["doubled"] == [2, 4, 6, 8, 10]
    assert sorted(calls, key=str) == [1, 2, 3, 3, 4, 5, "first"]
    assert app.stats()["buried"] == 0


def test_a_retry_waits_for_a_branch_that_is_still_running(app, flow, finish):
    run = finish(flow.parallel([retry_own_run, first], max_attempts=1))

    assert (run.status, calls) == ("completed", ["slow", "first"])
    assert run.state == {"slow": True, "first": 1, "last": "first"}


def test_retrying_a_steps_job_retries_its_run(app, flow, finish):
    broken.add("first")
    run = finish(flow.then(first).then(second))
    app.retry_buried()
    app.flush()
    assert (app.workflow_status(run).status, calls) == ("failed", ["first", "first"])

    broken.clear()
    app.retry_buried()
    app.flush()
    assert app.workflow_status(run).state["second"] == 2
    assert calls.count("first") == 3


def test_a_job_that_its_run_has_left_behind_does_not_run_again(app, flow, finish):
    broken.add(1)
    finish(flow.for_each("items", double, mode="first_success"), items=[1, 2])
    [loser] = app.jobs("buried")
    app.retry(loser)

    assert app.job(loser).status == "cancelled"


@pytest.mark.parametrize(("action", "fate"), [("cancel", "cancelled"), ("delete", "deleted")])
def test_losing_a_steps_job_fails_the_run(app, flow, action, fate):
    run = flow.then(first).dispatch()
    getattr(app, action)(app.jobs()[0])
    assert f"was {fate}" in run.status().error

    app.retry_workflow(run)
    app.flush()
    assert run.status().status == "completed"


def test_cancelling_compensates_in_reverse_order(app, saga):
    run = saga.wait_for_signal("never").then(third).compensate_with(third).dispatch()
    app.flush()

    assert (run.cancel(), run.cancel()) == (True, False)
    waiting_for = "its compensations; a worker that serves the queue 'default' (job 3)"
    assert (run.status().status, run.status().waiting_for) == ("cancelled", waiting_for)
    app.flush()
    assert calls == ["first", "second", "undo second", "undo first"]
    statuses = [step.status for step in run.status().steps]
    assert statuses == ["compensated", "compensated", "cancelled", "pending"]


def test_a_step_that_completes_as_its_run_is_cancelled_is_compensated(app, flow, finish):
    run = finish(flow.then(cancel_own_run).compensate_with(release).then(first))

    [step] = app.jobs(handler=f"step:{__name__}.cancel_own_run")
    assert run.status == "cancelled"
    assert calls == (["release True"] if step.status == "completed" else [])


def test_a_failure_compensates_only_if_asked_to(app, saga, finish):
    broken.add("third")
    assert finish(saga.then(third)).status == "failed"
    assert calls == ["first", "second", "third"]

    run = finish(saga.compensate_on_failure())
    assert (run.status, calls[-2:]) == ("failed", ["undo second", "undo first"])
    with pytest.raises(WorkflowStateError, match="have undone its steps"):
        app.retry_workflow(run)
    assert not app.cancel_workflow(run)


def test_a_half_done_fan_out_is_compensated_with_the_results_it_has(flow, finish):
    broken.add(3)
    flow.for_each("items", double, "doubled").compensate_with(undo_items)
    finish(flow.compensate_on_failure(), items=[1, 2, 3])

    assert calls[-1] == "undo [2, 4]"


def test_a_failed_compensation_is_reported_and_the_rest_still_run(app, saga, finish):
    broken.update({"third", "undo second"})
    run = finish(saga.then(third))
    app.cancel_workflow(run)
    app.flush()
    assert calls[-2:] == ["undo second", "undo first"]
    assert "the compensation of step 'second' failed" in app.workflow_status(run).error

    broken.clear()
    assert app.retry_buried() == 1
    app.flush()
    assert app.workflow_status(run).steps[1].status == "compensated"
    assert calls.count("undo first") == 1


def test_cancelling_a_wide_fan_out_cancels_every_item(app, flow):
    run = flow.for_each("items", double).dispatch({"items": list(range(2500))})
    run.cancel()

    assert app.stats()["cancelled"] == 2500
    assert run.status().waiting_for is None


def test_the_status_limits_what_can_be_done(app, flow, finish):
    run = finish(flow.then(first))

    assert not app.cancel_workflow(run)
    for action in (app.pause_workflow, app.resume_workflow, app.retry_workflow):
        with pytest.raises(WorkflowStateError, match="is completed"):
            action(run)
    for action in (app.workflow_status, app.workflow_timeline, app.cancel_workflow):
        with pytest.raises(WorkflowNotFound):
            action(run.id + 1)


def test_the_timeline_tells_the_story(app, flow):
    run = flow.then(first).wait_for_signal("go").dispatch()
    app.flush()
    app.signal(run, "go")

    events = app.workflow_timeline(run)
    assert [(event.type, event.step) for event in events] == [
        ("started", None),
        ("step_started", "first"),
        ("step_completed", "first"),
        ("step_started", "go"),
        ("signal_received", None),
        ("step_completed", "go"),
        ("completed", None),
    ]
    assert events[2].job_id == app.jobs()[0].id
    assert app.workflow_timeline(run, limit=2) == events[-2:]


def test_runs_are_listed_newest_first_by_status_and_page(app, flow):
    ids = [flow.wait_for_signal("go").dispatch().id for _ in range(3)]
    app.cancel_workflow(ids[1])

    assert [run.id for run in app.workflows()] == ids[::-1]
    assert [run.id for run in app.workflows("waiting", limit=1, before=ids[2])] == [ids[0]]
