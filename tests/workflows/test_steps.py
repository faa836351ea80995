import copy

import pytest

from queuety import Defer, JobStateError, Priority, current_job, current_workflow
from queuety.middleware import RateLimited
from tests.workflows.steps import broken, calls, count, double, echo, first, second, third


class Costly:
    queue = "heavy"
    tries = 7
    cost_units = 5

    def handle(self, state):
        return {"run": current_workflow().id}


class Configured:
    def config(self):
        return {"max_attempts": 1, "middleware": [noting]}

    async def handle(self, state):
        raise ValueError("no luck")

    def failed(self, error):
        calls.append(f"failed: {error}")


def noting(job, next):
    calls.append(job.name)
    return next(job)


def flaky(state):
    if current_job().attempt < 2:
        raise ValueError("not yet")
    return {"attempt": current_job().attempt}


def first_item_last(state, item):
    if item == "a" and "b" not in calls:
        raise Defer(60)
    calls.append(item)
    return item.upper()


def slow_first(state):
    if not calls:
        raise Defer(60)
    return first(state)


def meddle(state, item):
    state["seen"].append(item)
    state["mine"] = item
    return [state["seen"], len(state["large"])]


def meddle_with_large(state, item):
    ordinary = copy.deepcopy(state["large"])
    ordinary[0]["n"] = "a copy is ours"
    state["large"][0]["n"] = "but this is shared"


async def size(state):
    return {"size": len(state["large"]), "large": None}


def unstorable(state):
    return {"socket": object()}


LARGE = [{"n": n} for n in range(3000)]


def test_steps_run_in_turn_and_merge_what_they_return(app, flow, finish):
    run = finish(flow.then(first).then(second).then(third, name="end"), brief=42)

    assert (run.status, run.current_step, run.error) == ("completed", None, None)
    assert run.state == {"brief": 42, "first": 1, "second": 2, "third": 3, "last": "third"}
    assert [step.name for step in run.steps if step.status == "completed"] == [*calls[:2], "end"]
    assert run.finished_at >= run.created_at
    assert app.stats()["completed"] == 3


def test_a_definition_starts_a_new_run_each_time(app, flow):
    flow.then(second).then(second)
    one, other = flow.dispatch({"first": 10}), flow.dispatch({"first": 20})
    flow.then(third)
    app.flush()

    assert (one.status().state["second"], other.status().state["second"]) == (11, 21)
    assert [step.name for step in one.status().steps] == ["second", "second_2"]
    assert "third" not in calls


def test_the_step_wins_over_the_workflow_and_that_over_the_class(app, flow):
    flow.with_priority("high").max_attempts(2).parallel([Costly, first]).dispatch()
    app.workflow("b").on_queue("flows").then(Costly, queue="own").dispatch()
    app.workflow("c").on_queue("flows").then(Costly).dispatch()

    assert [(job.queue, job.max_attempts, job.priority) for job in app.jobs()[::-1]] == [
        ("heavy", 2, Priority.HIGH),
        ("default", 2, Priority.HIGH),
        ("own", 7, Priority.NORMAL),
        ("flows", 7, Priority.NORMAL),
    ]


def test_a_step_knows_its_run_and_says_what_it_costs(flow, finish):
    run = finish(flow.then(Costly))

    assert run.state == {"run": run.id}
    assert run.budget["cost_units"].used == 5
    with pytest.raises(JobStateError, match="only in a step"):
        current_workflow()


def test_a_class_brings_its_middleware_and_its_failure_hook(flow, finish):
    run = finish(flow.then(Configured))

    assert calls == [f"step:{__name__}.Configured", "failed: no luck"]
    assert (run.status, run.error) == ("failed", "step 'Configured': ValueError: no luck")


def test_a_step_is_retried_as_any_job_is(flow, finish):
    assert finish(flow.then(flaky, backoff=0)).state == {"attempt": 2}


def test_parallel_merges_in_the_declared_order_whoever_ends_first(app, flow, finish, advance):
    run = finish(flow.parallel([slow_first, second]))
    advance(app, 61)
    app.flush()

    assert calls == ["second", "first"]
    assert app.workflow_status(run).state == {"first": 1, "second": 1, "last": "second"}


def test_for_each_lists_results_in_item_order(app, flow, finish, advance):
    run = finish(flow.for_each("items", first_item_last, "out"), items=["a", "b", "c"])
    assert (run.steps[0].done, run.steps[0].total) == (2, 3)
    advance(app, 61)
    app.flush()

    assert calls == ["b", "c", "a"]
    assert app.workflow_status(run).state["out"] == ["A", "B", "C"]


def test_for_each_over_nothing_goes_straight_on(flow, finish):
    assert finish(flow.for_each("items", double, "out").then(first), items=[]).state["out"] == []
    assert calls == ["first"]


@pytest.mark.parametrize(
    ("state", "error"), [({}, "the state has no 'items'"), ({"items": "ab"}, "a list, not str")]
)
def test_for_each_needs_a_list(flow, finish, state, error):
    run = finish(flow.for_each("items", double, "out"), **state)

    assert run.status == "failed"
    assert error in run.error


def test_items_carry_no_state_and_cannot_change_one_anothers(app, flow, finish):
    run = finish(flow.for_each("items", meddle, "out"), items=[1, 2], seen=[], large=LARGE)

    assert run.state["out"] == [[[1], 3000], [[2], 3000]]
    assert (run.state["seen"], "mine" in run.state) == ([], False)
    assert all(len(str(job.payload)) < 100 for job in app.jobs())


def test_a_large_value_that_items_share_refuses_changes(flow, finish):
    flow.for_each("items", meddle_with_large, max_attempts=1)

    assert "read-only" in finish(flow, items=[1], large=LARGE).error


def test_a_state_may_be_large_and_shrink_again(flow, finish):
    run = finish(flow.then(first).then(size).then(second), large=LARGE)

    assert (run.state["size"], run.state["large"], run.state["second"]) == (3000, None, 2)


def undecided(state, item):
    if item > 3:
        raise Defer(3600)
    return double(state, item)


@pytest.mark.parametrize(
    ("mode", "results"),
    [({"mode": "first_success"}, [4]), ({"mode": "quorum", "quorum": 2}, [4, 6])],
)
def test_enough_successes_end_a_step_and_cancel_the_losers(app, flow, finish, mode, results):
    broken.add(1)
    flow.for_each("items", undecided, "out", **mode).then(first)
    run = finish(flow, items=[4, 1, 2, 3, 5])

    assert (run.status, run.state["out"]) == ("completed", results)
    assert calls.count("first") == 1
    assert {4, 5} <= {job.payload["item"] for job in app.jobs("cancelled")}
    assert app.stats()["pending"] == 0


def test_a_quorum_that_cannot_be_reached_fails_at_once(app, flow, finish):
    broken.update({1, 2})
    run = finish(flow.for_each("items", undecided, mode="quorum", quorum=2), items=[1, 2, 4])

    assert "fewer than 2 of 3 can succeed; Bury: 2 is broken" in run.error
    assert app.stats()["pending"] == 0


def test_a_step_can_jump(flow, finish):
    run = finish(flow.then(echo).then(first).then(second), reply={"_next_step": "second", "a": 1})

    assert calls == ["second"]
    assert "_next_step" not in run.state
    assert [step.status for step in run.steps] == ["completed", "pending", "completed"]


@pytest.mark.parametrize(
    ("step", "reply", "error"),
    [
        (echo, {"_next_step": "nowhere"}, "_next_step is 'nowhere', which names no step"),
        (echo, [1, 2], "must return a dict of keys to merge, or None, not [1,2]"),
        (unstorable, None, "could not be stored"),
    ],
)
def test_a_bad_output_fails_the_run(flow, finish, step, reply, error):
    run = finish(flow.then(step).then(first), reply=reply)

    assert (run.status, run.state, calls) == ("failed", {"reply": reply}, [])
    assert error in run.error


def test_repeat_until(app, finish):
    def loop(*condition, **options):
        return app.workflow("loop").then(count).repeat_until("count", *condition, **options)

    assert finish(loop("enough")).state["count"] == 3
    assert finish(loop("count", 5, max_iterations=5)).status == "completed"
    stopped = finish(loop("enough", max_iterations=2))
    assert (stopped.status, stopped.state["count"]) == ("failed", 2)
    assert "max_iterations is 2" in stopped.error


def test_a_loop_with_no_work_in_it_is_stopped(flow, finish):
    assert "round a loop" in finish(flow.delay(0).repeat_until("delay", "never")).error


class Limited:
    def middleware(self):
        return [RateLimited(1, 60, on_limit="skip")]

    def handle(self, state, item):
        return item


def test_a_limit_defers_a_step_that_it_would_skip(app, flow, advance):
    run = flow.for_each("items", Limited, "out").dispatch({"items": [1, 2]})
    app.flush()
    assert (run.status().status, run.status().steps[0].done) == ("running", 1)

    advance(app, 61)
    app.flush()
    assert run.status().state["out"] == [1, 2]


def skipping(job, next):
    return None


def test_a_skipped_step_fails_its_run(make_app):
    app = make_app(middleware=[skipping])
    run = app.workflow("test").then(first).dispatch()
    app.flush()

    assert "was skipped" in run.status().error


def test_a_step_is_no_job_to_dispatch_by_name(app):
    own, foreign = app.dispatch(f"step:{__name__}.first"), app.dispatch("step:copy.deepcopy")
    direct = app.dispatch("step:tests.workflows.steps.first")
    app.flush()

    assert (own.status(), foreign.status(), direct.status()) == ("pending", "pending", "buried")
    assert calls == []
