import pytest

from queuety import OptionError
from tests.workflows import steps
from tests.workflows.steps import double, first, undo_items


def value(number):
    return {"value": number, "error": None}


@pytest.fixture
def settling(flow):
    return flow.for_each("items", double, "doubled", mode="settled")


@pytest.fixture
def slowly(flow):
    return flow.for_each("items", double, "doubled", mode="settled", rate_limit=(2, 3600))


def test_each_item_is_listed_with_its_value_or_its_error(app, settling, finish):
    steps.broken.add(2)
    run = finish(settling.then(first), items=[1, 2, 3])

    error = {"value": None, "error": {"type": "Bury", "message": "2 is broken"}}
    assert (run.status, run.state["doubled"]) == ("completed", [value(2), error, value(6)])
    [event] = [event for event in app.workflow_timeline(run) if event.type == "item_failed"]
    assert (event.step, event.detail) == ("double", "item 1: Bury: 2 is broken")
    assert app.job(event.job_id).status == "buried"


@pytest.mark.databases("sqlite")
def test_every_item_may_fail_or_be_cancelled(app, settling):
    steps.broken.add(1)
    run = settling.dispatch({"items": [1, 2]})
    app.cancel(2)
    app.flush()
    assert [each["error"]["type"] for each in run.result(0)["doubled"]] == ["Bury", "JobFailed"]


def test_retrying_an_items_job_replaces_its_error_and_counts_it_once(app, slowly, advance):
    steps.broken.add(1)
    run = slowly.dispatch({"items": [1, 2, 3]})
    app.flush()
    assert run.status().steps[0].done == 2

    steps.broken.clear()
    app.retry(1)
    assert run.status().steps[0].done == 1
    advance(app, 7200)
    app.flush()
    assert run.result(0)["doubled"] == [value(2), value(4), value(6)]


@pytest.mark.databases("sqlite")
def test_items_that_a_deadline_stopped_run_when_the_run_is_retried(app, settling, advance):
    run = settling.must_complete_within(10).dispatch({"items": [1, 2]})
    app.pause("default")
    advance(app, 11)
    app.flush()
    assert run.status().status == "failed"

    app.resume("default")
    app.retry_workflow(run)
    app.flush()
    assert run.result(0)["doubled"] == [value(2), value(4)]
    assert "item_failed" not in [event.type for event in app.workflow_timeline(run)]


@pytest.mark.databases("sqlite")
def test_a_cancelled_run_compensates_the_items_that_settled(app, slowly):
    run = slowly.compensate_with(undo_items).dispatch({"items": [1, 2, 3]})
    app.flush()
    run.cancel()
    app.flush()
    assert steps.calls == [1, 2, f"undo {[value(2), value(4)]}"]


@pytest.mark.databases("sqlite")
def test_only_for_each_settles(flow):
    with pytest.raises(OptionError, match="mode"):
        flow.wait_for_workflows("ids", mode="settled").dispatch()
