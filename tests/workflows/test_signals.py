"""Keys, answers to one wait, lists of names and `on_timeout`."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness.databases import connect, run_sql
from queuety import OptionError, WorkflowStateError, durable
from tests.workflows.steps import calls, first, second


@durable
async def two_reviews(run):
    reviews = [await run.wait_for_signal("yes", "no", timeout=60) for _ in range(2)]
    return [review and {"name": review.name, "data": review.data} for review in reviews]


@durable
async def at_once(run, names: list[str]):
    return [signal.data for signal in await run.gather(*map(run.wait_for_signal, names))]


@pytest.fixture(params=["builder", "durable"])
def run(request, app):
    """A run at the first of two waits for "yes" or "no", each of 60 s."""
    flow = app.workflow("reviews")
    flow.wait_for_signal(["yes", "no"], "a", timeout=60, on_timeout="again")
    flow.wait_for_signal(["yes", "no"], "b", timeout=60, on_timeout="end", name="again")
    handle = (flow.delay(0, name="end") if request.param == "builder" else two_reviews).dispatch()
    app.flush()
    return handle


@pytest.fixture
def caller(run, database_url):
    with closing(connect(database_url)) as connection:
        yield connection


def heard(app, run):
    app.flush()
    result = run.result(timeout=0)
    reviews = [result["a"], result["b"]] if isinstance(result, dict) else result
    return [review and (review["name"], review["data"]) for review in reviews]


def test_a_key_is_delivered_once_and_purged_with_its_run(app, run, database_url, advance):
    app.signal(run, "yes", 1, key=7)
    app.signal(run, "yes", 2, key="7")
    asyncio.run(app.asignal(run, "no", 3, key=7))
    app.signal(run, "no", 4, key=8)
    assert heard(app, run) == [("yes", 1), ("no", 4)]

    app.signal(run, "no", key=8)
    with pytest.raises(WorkflowStateError, match="takes no more signals"):
        app.signal(run, "no", key=9)
    advance(app, 10)
    app.purge(0)
    assert not run_sql(database_url, "SELECT * FROM queuety_workflow_signal_keys")


def test_an_answer_never_reaches_the_next_wait(app, run):
    shown = run.status().wait_id
    assert run.status().signals == ("yes", "no")
    app.signal(run, "no", "two\nlines", wait=shown, key="click")
    app.signal(run, "no", wait=shown, key="click")
    for _ in range(2):
        with pytest.raises(WorkflowStateError, match=f"no longer at the wait {shown}"):
            app.signal(run, "yes", wait=shown, key="refused")
        app.flush()

    asyncio.run(app.asignal(run, "yes", wait=run.status().wait_id, key="refused"))
    assert heard(app, run) == [("no", "two\nlines"), ("yes", None)]
    assert run.status().wait_id is None


def test_an_answer_is_too_late_before_any_worker_has_seen_the_timeout(app, run, caller, advance):
    shown = run.status().wait_id
    advance(app, 61)
    for connection in (None, caller):
        with pytest.raises(WorkflowStateError, match="no longer at the wait"):
            app.signal(run, "yes", wait=shown, connection=connection)
    caller.commit()
    app.flush()

    app.signal(run, "no")
    assert heard(app, run) == [None, ("no", None)]


def test_a_paused_run_takes_one_answer(app, run, advance):
    app.pause_workflow(run)
    advance(app, 61)
    app.signal(run, "no", "for whichever wait")
    app.signal(run, "yes", wait=run.status().wait_id)
    with pytest.raises(WorkflowStateError, match="answered already"):
        app.signal(run, "no", wait=run.status().wait_id)

    app.resume_workflow(run)
    assert heard(app, run) == [("yes", None), ("no", "for whichever wait")]


def test_a_rollback_frees_the_key_and_the_wait(app, run, caller):
    shown = run.status().wait_id
    app.signal(run, "no", 1, wait=shown, key="k", connection=caller)
    caller.rollback()
    for data in (2, 3):
        app.signal(run, "yes", data, wait=shown, key="k", connection=caller)
    with pytest.raises(WorkflowStateError, match="answered already"):
        app.signal(run, "no", wait=shown, connection=caller)
    app.signal(run, "no", 4, connection=caller)
    caller.commit()

    assert heard(app, run) == [("yes", 2), ("no", 4)]


@pytest.mark.databases("postgresql", "mysql")
@pytest.mark.parametrize(
    ("ending", "expected"),
    [("commit", [("yes", 1), ("no", 2)]), ("rollback", [("no", 2), None])],
)
def test_a_reserved_wait_outlasts_its_timeout(app, run, caller, advance, ending, expected):
    shown = run.status().wait_id
    app.signal(run, "yes", 1, wait=shown, connection=caller)
    advance(app, 61)
    app.flush()
    app.signal(run, "no", 2)  # neither would return if the run were locked
    assert run.status().wait_id == shown

    getattr(caller, ending)()
    for seconds in (2, 61):
        advance(app, seconds)
        app.flush()
    assert heard(app, run) == expected


@pytest.mark.databases("postgresql", "mysql")
def test_a_callers_old_snapshot_hides_no_wait(app, run, caller):
    caller.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    caller.cursor().execute("SELECT count(*) FROM queuety_workflow_runs")
    earlier = run.status().wait_id
    app.signal(run, "no")
    app.flush()
    with pytest.raises(WorkflowStateError, match="no longer at the wait"):
        app.signal(run, "no", wait=earlier, connection=caller)
    app.signal(run, "yes", wait=run.status().wait_id, connection=caller)
    caller.commit()

    assert heard(app, run) == [("no", None), ("yes", None)]


@pytest.mark.databases("postgresql", "mysql")
def test_a_reservation_holds_up_no_other_run_and_no_cancellation(app, flow, database_url):
    flow.wait_for_signal("go")
    before, reserved, after = (flow.dispatch() for _ in range(3))
    with closing(connect(database_url)) as caller:
        app.signal(reserved, "go", wait=reserved.status().wait_id, connection=caller)
        app.signal(before, "go")
        app.signal(after, "go", wait=after.status().wait_id)
        reserved.cancel()
        caller.commit()
    app.flush()

    assert [run.status for run in app.workflows()] == ["completed", "cancelled", "completed"]


def test_a_run_is_started_and_signalled_in_one_transaction(app, flow, database_url):
    app.migrate()
    with closing(connect(database_url)) as caller:
        run = flow.wait_for_signal("go").wait_for_signal("go").dispatch(connection=caller)
        for _ in range(2):
            app.signal(run, "go", key=1, connection=caller)
        caller.commit()
    app.flush()

    assert run.status().current_step == "go_2"


def test_of_many_answers_at_once_one_is_taken(app, run, database_url):
    shown = run.status().wait_id

    def answer(number):
        with closing(connect(database_url)) as own:
            try:
                app.signal(run, "yes", number, wait=shown, connection=own if number % 2 else None)
            except WorkflowStateError:
                return None
            own.commit()
        return number

    with ThreadPoolExecutor(6) as pool:
        [winner] = filter(None, pool.map(answer, range(1, 7)))
    app.signal(run, "no")
    assert heard(app, run) == [("yes", winner), ("no", None)]


def test_waits_side_by_side_are_answered_one_by_one(app):
    run = at_once.dispatch(["legal", "legal", "finance"])
    app.flush()
    shown = run.status()
    app.signal(run, "legal", 1, wait=shown.wait_id)
    with pytest.raises(WorkflowStateError, match="no longer at the wait"):
        app.signal(run, "legal", wait=shown.wait_id)
    app.signal(run, "finance", 3, wait=shown.wait_id)
    app.signal(run, "legal", 2, wait=shown.steps[1].wait_id)
    app.flush()

    assert run.result(timeout=0) == [1, 2, 3]


def test_a_list_takes_the_oldest_and_a_timeout_may_skip_steps(app, flow, advance):
    flow.then(first).wait_for_signal(["a", "b"])
    flow.wait_for_signal("c", timeout=5, on_timeout="second").then(first).then(second)
    run = flow.dispatch()
    app.signal(run, "b", {"n": 1})
    app.signal(run, "a")
    app.flush()
    advance(app, 6)
    app.flush()

    assert run.result(timeout=0)["signal"] == {"name": "b", "data": {"n": 1}}
    assert calls == ["first", "second"]
    assert "timed_out" in [event.type for event in app.workflow_timeline(run)]


@pytest.mark.databases("sqlite")
def test_mistakes_are_named(app, run):
    shown = run.status().wait_id
    with pytest.raises(WorkflowStateError, match="takes 'yes' or 'no', not 'maybe'"):
        app.signal(run, "maybe", wait=shown)
    with pytest.raises(WorkflowStateError, match="is not one of run"):
        app.signal(run, "yes", wait=f"9{shown}")
    for bad in ({"wait": ""}, {"wait": 3}, {"wait": "None"}, {"key": ""}, {"key": True}):
        with pytest.raises(OptionError, match=f"^{next(iter(bad))} must be"):
            app.signal(run, "yes", **bad)
    for error, names, options in [
        ("needs a timeout", "a", {"on_timeout": "a"}),
        ("no step has that name", "a", {"timeout": 1, "on_timeout": "b"}),
        ("the signal's name", [], {}),
        ("the signal's name", ["a", 1], {}),
    ]:
        with pytest.raises(OptionError, match=error):
            app.workflow("bad").wait_for_signal(names, **options).dispatch()
    assert run.status().wait_id == shown


@pytest.mark.databases("sqlite")
def test_a_fake_records_each_key_once(app):
    with app.fake() as fake:
        for run_id in (1, 1, 2):
            app.signal(run_id, "yes", key="k", wait=f"{run_id}-1")

    assert [(sent.key, sent.wait) for sent in fake.signals] == [("k", "1-1"), ("k", "2-1")]
