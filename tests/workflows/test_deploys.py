import pytest

from queuety import OptionError, durable, job, tagged
from tests.workflows import steps
from tests.workflows.steps import double, first, second


def old(state, *item):
    return {"by": "old"}


def new(state, *item):
    return {"by": "new"}


def new_call():
    return "new"


former_call = new_call


@job(aliases=[f"{__name__}.unaliased_call"])
def aliased_call():
    return "new"


@pytest.fixture(autouse=True)
def _no_earlier_aliases(monkeypatch):
    monkeypatch.setattr("queuety.workflows.steps.names._aliases", {})


@pytest.fixture
def remove(monkeypatch):
    return lambda name: monkeypatch.delitem(globals(), name)


@durable(version=3)
async def reviewed(run):
    await run.race(run.wait_for_signal("yes", "zażółć 100%"), run.sleep(60))


def ids(app, **filters):
    return [run.id for run in app.workflows(**filters)]


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(("present", "state"), [(new, {"by": "new"}), (first, {"first": 1})])
def test_the_old_name_in_a_module_is_enough(app, flow, monkeypatch, present, state):
    run = flow.then(old).dispatch()
    monkeypatch.setitem(globals(), "old", present)
    app.flush()
    assert state.items() <= run.result(0).items()


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("alias", ["old", f"{__name__}.old"])
def test_a_run_says_that_its_step_is_unknown_until_it_has_an_alias(
    app, flow, remove, advance, alias
):
    run = flow.then(old).dispatch()
    remove("old")
    app.flush()
    assert f"a worker that knows the handler 'step:{__name__}.old'" in run.status().waiting_for

    app.workflow("test").then(new, aliases=[alias])
    advance(app, 2)
    app.flush()
    assert run.result(0) == {"by": "new"}


@pytest.mark.databases("sqlite")
def test_items_and_compensations_take_aliases(app, flow, remove):
    flow.for_each("items", old, "out").compensate_with(old).wait_for_signal("never")
    run = flow.dispatch({"items": [1]})
    remove("old")
    app.workflow("test").for_each("items", new, aliases=["old"])
    app.workflow("test").then(first).compensate_with(new, aliases=["old"])
    app.flush()
    run.cancel()
    app.flush()
    assert run.status().state["out"] == [{"by": "new"}]
    assert run.status().steps[0].status == "compensated"


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("name", ["former_call", "unaliased_call"])
def test_the_job_of_a_durable_functions_step_survives_a_rename(app, name):
    stored = app.dispatch(f"call:{__name__}.{name}")
    app.flush()
    assert stored.result(0) == "new"


@pytest.mark.databases("sqlite")
def test_bad_aliases_and_versions_are_refused(app, flow):
    with pytest.raises(OptionError, match="a list of its former names"):
        flow.then(new, aliases="old")
    with pytest.raises(OptionError, match="former import name"):
        flow.then(new, aliases=["my old step"])
    with pytest.raises(OptionError, match="version"):
        app.workflow("test", version="2.1").then(first).dispatch()
    with pytest.raises(OptionError, match="needs a value"):
        app.workflows(tags={"tenant": None})


def test_a_run_says_that_its_job_is_unserved_paused_or_held(app):
    unserved = app.workflow("a").then(first, queue="gpu").dispatch()
    assert unserved.status().waiting_for == "a worker that serves the queue 'gpu' (job 1)"
    function = reviewed.pending().on_queue("slow").dispatch()
    app.pause("slow")
    assert "the paused queue 'slow'" in function.status().waiting_for

    held = app.workflow("b").for_each("items", double, rate_limit=(1, 3600))
    held = held.dispatch({"items": [1, 2, 3]})
    app.flush()
    assert steps.calls.count(2) == 0
    assert "rate limit" in held.status().waiting_for
    assert app.workflows()[0].waiting_for == held.status().waiting_for


def test_runs_are_found_by_name_version_and_parent(app):
    child = app.workflow("child", version=2).then(first)
    parent = app.workflow("parent", version=21).run_workflow(child).dispatch()
    plain, function = app.workflow("Parent").then(second).dispatch(), reviewed.dispatch()

    assert [run.version for run in app.workflows()] == [3, None, 2, 21]
    assert ids(app, name="parent") == ids(app, version=21) == [parent.id]
    assert ids(app, version=2) == ids(app, parent=parent) == [2]
    assert ids(app, name=f"{__name__}.reviewed", version=3) == [function.id]
    assert ids(app, name="Parent", status="running") == [plain.id]
    assert ids(app, name="parent", version=2) == ids(app, parent=plain) == []


def test_runs_are_found_by_the_signal_that_they_wait_for_now(app):
    function = reviewed.dispatch()
    flow = app.workflow("two").wait_for_signal(["yes", "no"]).wait_for_signal("later")
    runs = [flow.dispatch() for _ in range(6)]
    app.flush()
    for run in runs[1:]:
        app.signal(run, "no")

    assert ids(app, signal="yes") == [runs[0].id, function.id]
    assert ids(app, signal="yes", limit=1) == [runs[0].id]
    assert ids(app, signal="yes", before=runs[0]) == [function.id]
    assert ids(app, signal="zażółć 100%") == [function.id]
    assert len(ids(app, signal="later")) == 5


def test_runs_are_found_by_tag_until_they_are_purged(app, advance):
    child = app.workflow("child").then(first).tags(kind="child")
    with tagged(tenant=7):
        parent = app.workflow("parent").run_workflow(child).tags({"plan": "pro"}).dispatch()
        function = reviewed.dispatch()
        app.workflow("other").then(first).tags(tenant=None).dispatch()

    assert parent.status().tags == {"tenant": 7, "plan": "pro"}
    assert ids(app, tags={"tenant": "7"}) == [function.id, 2, parent.id]
    assert ids(app, tags={"tenant": 7, "plan": "pro"}, before=2) == [parent.id]
    assert ids(app, tags={"kind": "child", "plan": "pro"}, name="child") == [2]
    assert len(app.jobs(tags={"kind": "child", "plan": "pro", "tenant": 7})) == 1

    app.flush()
    advance(app, 30 * 86400)
    app.purge()
    assert ids(app, tags={"tenant": 7}) == [function.id]
