from datetime import date

import pytest

from queuety import OptionError, Retry, durable, tagged
from tests.workflows.steps import first


@durable(queue="reports")
async def report(run, day: date) -> date:
    return day


def tick(app, advance):
    advance(app, 60)
    app.flush()


@pytest.mark.parametrize("way", ["schedule", "add_schedule"])
def test_each_tick_starts_a_run_of_either_kind(app, advance, way):
    with tagged(request=1):
        flow = app.workflow("count", version=2).then(first).tags(team="ops")
        getattr(app, way)("flow", flow, {"from": "tick"}, every=60)
        getattr(app, way)("function", report.pending(date(2030, 1, 31)), every=60)
    tick(app, advance)
    tick(app, advance)

    runs = [app.workflow_status(run) for run in app.workflows("completed", name="count")]
    assert [(run.state["from"], run.version, run.tags) for run in runs] == [
        ("tick", 2, {"team": "ops"})
    ] * 2
    functions = app.workflows(name=f"{__name__}.report")
    assert [app.workflow_status(run).result for run in functions] == ["2030-01-31"] * 2
    assert [(each.handler, each.queue) for each in app.schedules()] == [
        ("workflow:count", "default"),
        (f"workflow:{__name__}.report", "reports"),
    ]


@pytest.mark.parametrize(("overlap", "at_once"), [("skip", 1), ("buffer", 2)])
def test_overlap_counts_the_run_even_when_its_job_is_gone(app, advance, overlap, at_once):
    app.schedule("slow", app.workflow("slow").wait_for_signal("go"), every=60, overlap=overlap)
    tick(app, advance)
    app.delete(app.schedules()[0].last_job_id)
    tick(app, advance)
    [run] = app.workflows()

    app.signal(run, "go")
    app.flush()
    assert len(app.workflows()) == at_once
    tick(app, advance)
    assert len(app.workflows()) == 2


@pytest.mark.databases("sqlite")
def test_a_repeated_attempt_starts_no_second_run(make_app):
    attempts = []

    def crash_once(job, next):
        attempts.append(next(job))
        if len(attempts) == 1:
            raise Retry(0)
        return attempts[-1]

    app = make_app(middleware=[crash_once])
    app.schedule("once", app.workflow("once").wait_for_signal("go"), cron="@yearly")
    handle = app.run_schedule("once")
    app.flush()
    assert len(attempts) == 2
    assert [run.id for run in app.workflows()] == [handle.result(0)]


@pytest.mark.databases("sqlite")
def test_what_cannot_hold_for_every_tick_is_refused(app):
    def flow():
        return app.workflow("count").then(first)

    refused = {
        "idempotency_key": (flow().idempotency_key(1), {}),
        "give it to the workflow": (flow(), {"queue": "other"}),
        "at least one step": (app.workflow("empty"), {}),
        r"report\.pending": (report, {}),
        "takes no payload": (report.pending(date.min), {"payload": {}}),
    }
    for complaint, (workflow, keywords) in refused.items():
        with pytest.raises(OptionError, match=complaint):
            app.schedule("bad", workflow, every=60, **keywords)
    assert app.schedules() == []
