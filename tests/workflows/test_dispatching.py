from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from harness.databases import connect, run_sql
from queuety import OptionError, PayloadError, Queuety, WorkflowNotFound
from tests.workflows.steps import broken, calls, double, first, second, square


@pytest.fixture
def caller(app, database_url):
    app.migrate()
    with closing(connect(database_url)) as connection:
        yield connection


class Needy:
    def __init__(self, client):
        self.client = client

    def handle(self, state):
        pass


def yielding(state):
    yield


def nested():
    def step(state):
        pass

    return step


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda w: w, "needs at least one step"),
        (lambda w: w.then(lambda state: None), "top level of a module"),
        (lambda w: w.then(nested()), "top level of a module"),
        (lambda w: w.then(partial(double, item=1)), "top level of a module"),
        (lambda w: w.then(Needy(None).handle), "would not get this step"),
        (lambda w: w.then(Needy), "built with no arguments"),
        (lambda w: w.then(yielding), "yields"),
        (lambda w: w.then(double), r"must take \(state\)"),
        (lambda w: w.for_each("items", first), r"must take \(state, item\)"),
        (lambda w: w.then(first, name="a").then(second, name="a"), "two steps are named 'a'"),
        (lambda w: w.then(first).repeat_until("frist", "done"), "no earlier step.*first"),
        (lambda w: w.then(first, queu="a"), "did you mean 'queue'"),
        (lambda w: w.then(first, unique=True), "idempotency_key"),
        (lambda w: w.parallel([]), "a list of steps"),
        (lambda w: w.parallel(first, second), "a list of steps"),
        (lambda w: w.for_each([1, 2], double), "for_each: the state's key to read must be"),
        (lambda w: w.then(first).repeat_until(first, "done"), "name of the step to go back to"),
        (lambda w: w.for_each("items", double, mode="any"), "one of all, first_success, quorum"),
        (lambda w: w.for_each("items", double, mode="quorum"), "go together"),
        (lambda w: w.compensate_with(first), "must follow a step"),
        (lambda w: w.delay(-1), "delay must be"),
        (lambda w: w.delay(1).max_cost_units("9"), "max_cost_units must be"),
        (lambda w: w.delay(1).on_queue(""), "queue must be"),
        (lambda w: w.run_workflow(w), "contains itself"),
        (lambda w: w.run_workflow(first), "a child must be"),
    ],
)
def test_a_bad_definition_is_refused_before_the_database_is_touched(tmp_path, build, message):
    with Queuety(tmp_path / "queue.db") as app:
        workflow = build(app.workflow("test"))
        with pytest.raises(OptionError, match=message):
            workflow.dispatch()

    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("state", [[1], {"when": float("nan")}, {1: 2}])
def test_a_state_must_be_a_json_object(tmp_path, state):
    with Queuety(tmp_path / "queue.db") as app, pytest.raises(PayloadError, match="state"):
        app.workflow("test").then(first).dispatch(state)


def test_an_idempotency_key_gives_one_run_however_many_ask(app, flow):
    app.migrate()
    flow.then(first).idempotency_key("order 7")
    with ThreadPoolExecutor(4) as threads:
        runs = list(threads.map(lambda _: flow.dispatch(), range(8)))
    app.flush()

    assert [run.duplicate for run in runs].count(False) == 1
    assert {*runs, flow.dispatch()} == {runs[0]}
    assert calls == ["first"]
    assert not flow.dispatch(idempotency_key="order 8").duplicate
    assert not app.workflow("another").then(first).idempotency_key("order 7").dispatch().duplicate


def test_a_run_commits_or_rolls_back_with_its_caller(app, flow, caller):
    flow.run_workflow(app.workflow("child").then(first)).idempotency_key("once")
    flow.dispatch(connection=caller)
    caller.rollback()
    assert (app.workflows(), app.jobs()) == ([], [])

    run = flow.using(caller).dispatch()
    caller.commit()
    app.flush()
    assert (run.duplicate, run.status().status) == (False, "completed")


def test_a_signal_commits_or_rolls_back_with_its_caller(app, flow, caller):
    run = flow.wait_for_signal("go", "go").dispatch()
    app.signal(run, "go", "withdrawn", connection=caller)
    caller.rollback()
    app.signal(run, "go", "meant", connection=caller)
    caller.commit()
    app.flush()

    assert run.status().state == {"go": "meant"}


def test_purging_takes_only_runs_that_are_over_for_good(app, flow, finish, advance, database_url):
    broken.add("second")
    done = finish(flow.then(first).compensate_with(first).idempotency_key(1), big="x" * 20_000)
    failed = finish(app.workflow("failed").then(second))
    parent = app.workflow("parent").start_workflows("items", app.workflow("c").then(square), "ids")
    waiting = finish(parent.wait_for_signal("go").wait_for_workflows("ids", "kids"), items=[3])
    app.purge()
    assert len(app.workflows()) == 4

    advance(app, 8 * 86400)
    app.purge()
    with pytest.raises(WorkflowNotFound):
        app.workflow_status(done)
    app.signal(waiting, "go")
    app.signal(failed, "unheard")
    assert app.workflow_status(waiting).state["kids"] == [{"item": 3, "square": 9}]

    app.cancel_workflow(failed)
    app.purge(0)
    for table in ("runs", "states", "keys", "events", "signals", "outputs", "undos"):
        assert run_sql(database_url, f"SELECT * FROM queuety_workflow_{table}") == []


def test_outputs_outlive_their_purged_jobs(app, flow, finish):
    broken.add(3)
    run = finish(flow.for_each("items", double, "doubled"), items=[1, 2, 3])
    assert app.purge(0) == 2

    broken.clear()
    app.retry_workflow(run)
    app.flush()
    assert app.workflow_status(run).state["doubled"] == [2, 4, 6]
