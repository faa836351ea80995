import asyncio

import pytest

from queuety import PayloadError, WorkflowNotFound, WorkflowStateError
from tests.workflows.steps import calls, count, first, second


def test_a_delay_holds_no_job(app, flow, advance):
    run = flow.then(first).delay(3600).then(second).dispatch()
    app.flush()
    advance(app, 3500)

    assert app.flush() == 0
    assert (run.status().status, run.status().current_step) == ("waiting", "delay")
    assert "its delay to end at" in run.status().waiting_for
    assert app.stats()["pending"] == 0
    advance(app, 101)
    assert app.flush() == 1
    assert run.status().status == "completed"


def test_a_run_waits_for_its_own_signal(app, flow):
    run = flow.wait_for_signal("approval", result_key="approval").then(first).dispatch()
    app.signal(run.id, "something else")
    app.flush()
    assert (run.status().status, run.status().signal) == ("waiting", "approval")

    app.signal(run.id, "approval", {"by": "editor"})
    app.flush()
    assert run.status().state["approval"] == {"by": "editor"}
    with pytest.raises(WorkflowStateError, match="completed: it takes no more signals"):
        app.signal(run, "approval")


def test_early_signals_are_kept_in_order_and_each_is_used_once(app, flow):
    run = flow.then(count).wait_for_signal("vote").repeat_until("count", "passed").dispatch()
    app.signal(run, "vote", {"passed": False, "voter": 1})
    app.signal(run, "vote", {"passed": False, "voter": 2})
    app.flush()

    assert run.status().status == "waiting"
    assert (run.status().state["voter"], run.status().state["count"]) == (2, 3)


def test_data_that_cannot_be_merged_goes_under_the_signals_name(app, flow):
    run = flow.wait_for_signal("score").dispatch()
    app.signal(run, "score", 0)

    assert run.status().state == {"score": 0}


def test_a_timeout_fails_the_run_and_a_retry_waits_afresh(app, flow, advance):
    run = flow.wait_for_signal("approval", timeout=60).then(first).dispatch()
    advance(app, 61)
    app.flush()
    assert run.status().error == "step 'approval': timeout: no signal 'approval' came within 60 s"

    app.retry_workflow(run)
    advance(app, 30)
    app.flush()
    assert (run.status().status, run.status().error) == ("waiting", None)


def test_a_late_signal_is_late_though_no_worker_saw_the_timeout(app, flow, advance):
    run = flow.wait_for_signal("approval", timeout=60).dispatch()
    advance(app, 61)
    app.signal(run, "approval")
    assert run.status().status == "failed"

    app.retry_workflow(run)
    assert run.status().status == "completed"


def test_a_signal_too_large_for_the_state_is_kept(app, flow):
    run = flow.wait_for_signal("text").max_state_bytes(20).dispatch()
    app.signal(run, "text", "x" * 50)
    assert "max_state_bytes" in run.status().error

    app.retry_workflow(run, max_state_bytes=100)
    assert run.status().state == {"text": "x" * 50}


def test_bad_signals_are_refused(app, flow):
    run = flow.wait_for_signal("approval").dispatch()

    with pytest.raises(WorkflowNotFound, match="no workflow run 99"):
        app.signal(99, "approval")
    with pytest.raises(PayloadError, match="data"):
        app.signal(run, "approval", {"by": object()})


def test_a_deadline_stops_the_run_and_its_children(app, flow, advance):
    child = app.workflow("child").then(first, queue="unserved")
    run = flow.run_workflow(child).must_complete_within(600).dispatch()
    advance(app, 601)
    app.flush("default")

    assert "must_complete_within is 600 s" in run.status().error
    assert [one.status for one in app.workflows()] == ["failed", "failed"]
    assert app.stats()["pending"] == 0
    app.retry_workflow(run)
    app.flush()
    assert (run.status().status, calls) == ("completed", ["first"])


def test_the_async_forms(app, flow):
    async def main():
        run = await flow.wait_for_signal("go", "go").adispatch({"n": 1})
        await app.asignal(run.id, "go", True)
        return await app.aworkflow_status(run.id)

    assert asyncio.run(main()).state == {"n": 1, "go": True}
