import pytest

from queuety import current_job, durable
from tests.workflows import steps
from tests.workflows.steps import first, second


def shaky(state):
    if current_job().attempt == 1:
        raise TimeoutError("slow")


@durable
async def shaking(run):
    await run.step(shaky, {})


def events(app, run, kind):
    return [event for event in app.workflow_timeline(run) if event.type == kind]


@pytest.mark.parametrize("kind", ["builder", "durable"])
def test_it_shows_a_steps_job_and_its_failed_attempts(app, flow, advance, kind):
    run = flow.then(shaky).dispatch() if kind == "builder" else shaking.dispatch()
    app.flush()
    [job] = app.jobs(status="pending")
    assert [event.job_id for event in events(app, run, "step_started")] == [job.id]

    advance(app, 3600)
    app.flush()
    [failed] = events(app, run, "attempt_failed")
    assert (failed.step, failed.job_id) == ("shaky", job.id)
    assert failed.detail == "attempt 1: TimeoutError: slow"
    assert run.status().status == "completed"


@pytest.mark.databases("sqlite")
def test_it_shows_a_failed_branch(app, flow, finish):
    steps.broken.add("second")
    run = finish(flow.parallel([first, second]))
    [failed] = events(app, run, "branch_failed")
    assert (failed.detail, failed.job_id) == ("branch 1: Bury: second is broken", 2)


def test_it_shows_what_signals_brought(app, flow):
    run = flow.wait_for_signal("never").dispatch()
    sent = [None, {"note": "Zoë\nagrees"}, False]
    for data in (*sent, "x" * 50_000):
        app.signal(run, "go", data)

    *short, long = events(app, run, "signal_received")
    assert [(event.detail, event.data) for event in short] == [("go", data) for data in sent]
    assert len(long.data) <= 4000
    assert "cut" in long.data
