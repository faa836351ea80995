import asyncio

import pytest

from queuety import PayloadError, WorkflowFailed, WorkflowStateError, durable
from tests.workflows import steps
from tests.workflows.steps import double, first


def invert(state):
    return {"inverse": 1 / state["number"]}


@durable
async def raising(run):
    raise ValueError("no")


@pytest.fixture
def fanned(app, flow):
    """A run whose items 1 and 2 have finished, and whose 3 has failed."""
    steps.broken.add(3)
    run = flow.for_each("items", double, "out").max_cost_units(5).dispatch({"items": [1, 2, 3]})
    app.flush()
    steps.calls.clear()
    return run


@pytest.mark.parametrize("padding", ["", "x" * 10_000], ids=["small", "large"])
def test_a_correction_is_merged_before_the_step_runs_again(app, flow, padding):
    run = flow.then(first).then(invert, max_attempts=1).dispatch({"number": 0, "pad": padding})
    app.flush()
    with pytest.raises(WorkflowFailed, match="ZeroDivisionError"):
        asyncio.run(run.aresult(0))

    asyncio.run(app.aretry_workflow(run, state={"number": 4}))
    app.flush()
    state = asyncio.run(run.aresult(0))
    assert (state["inverse"], state["pad"], steps.calls) == (0.25, padding, ["first"])
    assert ("state_corrected", "number") in [(e.type, e.detail) for e in app.workflow_timeline(run)]


@pytest.mark.parametrize(
    ("items", "ran"), [([2, 1], []), ([1, 2, 4], [4]), ([5, 2, 2, 1], [2, 5]), ([], [])]
)
def test_finished_items_keep_their_outputs_in_a_corrected_list(app, fanned, items, ran):
    app.retry_workflow(fanned, state={"items": items})
    app.flush()
    assert fanned.result(0)["out"] == [item * 2 for item in items]
    assert sorted(steps.calls) == ran
    assert fanned.status().budget["cost_units"].used == max(3, len(items))


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("state", "error", "complaint"),
    [
        ({"items": "1, 2"}, WorkflowStateError, "'items' must be a list"),
        ({"items": [0] * 6}, WorkflowStateError, "max_cost_units is 5"),
        ([1], PayloadError, "must be a dict"),
        ({"items": {1}}, PayloadError, "state"),
    ],
)
def test_a_bad_correction_changes_nothing(app, fanned, state, error, complaint):
    before = fanned.status()
    with pytest.raises(error, match=complaint):
        app.retry_workflow(fanned, state=state)
    assert fanned.status() == before


@pytest.mark.databases("sqlite")
def test_a_missing_list_can_be_supplied(app, flow):
    run = flow.for_each("items", double, "out").dispatch()
    app.retry_workflow(run, state={"items": [1]})
    app.flush()
    assert run.result(0)["out"] == [2]


def test_the_failed_child_gets_the_correction_too(app, flow):
    child = app.workflow("child").then(invert, max_attempts=1)
    run = flow.run_workflow(child).dispatch({"number": 0})
    app.flush()
    app.retry_workflow(run, state={"number": 2})
    app.flush()
    assert run.result(0) == {"number": 2, "inverse": 0.5}


@pytest.mark.databases("sqlite")
def test_a_durable_function_has_no_state_to_correct(app):
    run = raising.dispatch()
    app.flush()
    with pytest.raises(WorkflowStateError, match="no state to correct"):
        app.retry_workflow(run, state={"a": 1})
