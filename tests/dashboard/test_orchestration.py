"""The pages of schedules, batches and workflows."""

import re

import pytest

from queuety import Bury, durable
from queuety.dashboard.views import orchestration, workflows
from tests.proof.actors import Puppet

TROUBLES = []


def draft(state):
    if TROUBLES:
        raise TROUBLES.pop()
    return {"title": "<b>Queues</b>"}


def publish(state):
    return {"published": True}


@pytest.fixture
def run(app):
    flow = app.workflow("<i>article</i>").then(draft, name="draft", max_attempts=1)
    flow = flow.wait_for_signal("<u>approval</u>", result_key="approval")
    return flow.then(publish, name="publish").max_cost_units(40).dispatch({})


def test_a_schedule_shows_its_next_run_and_can_be_run_now(app, visitor):
    app.add_schedule("sync", "inventory", every=7200)
    assert "sync inventory every 2 h default in " in visitor.read("/schedules")
    assert "Dispatched job" in visitor.press("/schedules", "/schedules/run")
    assert [job.handler for job in app.jobs()] == ["inventory"]


def test_a_batch_shows_its_progress_and_can_be_cancelled(app, visitor):
    app.register("fine", lambda payload: None)
    items = [{"handler": "fine", "delay": delay} for delay in (0, 0, 0, 900)]
    batch = app.create_batch(items).name("import").dispatch()
    app.flush()
    assert "import running 4 1 0" in visitor.read("/batches")
    assert "75% of 4 jobs ended" in visitor.read(f"/batches/{batch.id}")
    assert f'href="/batches/{batch.id}"' in visitor.get(f"/jobs/{app.jobs()[0].id}").text
    assert "Cancelled 1" in visitor.press(f"/batches/{batch.id}", "/cancel")


def test_cancelling_a_batch_touches_no_job_that_was_not_counted(app, visitor):
    batch = app.create_batch([{"handler": "any"}]).dispatch()
    page = f"/batches/{batch.id}"
    assert "Cancel the 1 job of this batch that has not ended?" in visitor.read(page)
    as_shown = visitor.form(page, "/cancel")
    with_added = visitor.form(page, "/cancel", added_too="on")
    batch.add([{"handler": "any"}])

    assert "Nothing was cancelled: jobs were added" in as_shown()
    assert (batch.status().status, app.count_jobs(status="pending")) == ("running", 2)
    assert "Cancelled the batch" in with_added()
    assert batch.status().cancelled == 2


def test_a_batch_counts_its_running_jobs_apart_from_its_pending_ones(app, visitor):
    app.register("any", publish)
    batch = app.create_batch([{"handler": "any"}] * 3).dispatch()
    Puppet(app, "default")
    page = f"/batches/{batch.id}"

    assert "Pending 2 Processing 1 Completed 0" in visitor.read(page)
    for tile, count in {"<h2>Pending": 2, "<h2>Processing": 1}.items():
        assert visitor.get(visitor.link(page, tile)).text.count('<tr id="job-') == count


def test_batches_and_runs_are_paged(app, visitor, run, monkeypatch):
    monkeypatch.setattr(orchestration, "PAGE", 1)
    monkeypatch.setattr(workflows, "PAGE", 1)
    _, batch = (app.create_batch([{"handler": "any"}]).name(n).dispatch() for n in ("old", "new"))
    later = app.workflow("later").then(publish).dispatch({})
    assert f'href="/batches?before={batch.id}"' in visitor.get("/batches").text
    assert "old running" in visitor.read(f"/batches?before={batch.id}")
    older = f"/workflows?before={later.id}&amp;status=running"
    assert older in visitor.get("/workflows?status=running").text
    assert "article" in visitor.read(older.replace("&amp;", "&"))


def test_a_run_is_drawn_with_its_budget_and_takes_its_signal(app, visitor, run):
    app.flush()
    page = f"/workflows/{run.id}"
    words = visitor.read(page)
    assert "draft step completed" in words and "publish step pending" in words
    assert "Cost units 1 of 40" in words and "<b>Queues</b>" in words
    assert "Run 1 <i>article</i> waiting" in words and "Send the signal <u>approval</u>" in words
    assert "Waiting for the signal '<u>approval</u>'" in visitor.read("/workflows?status=waiting")
    assert f'href="{page}"' in visitor.get(f"/jobs/{app.jobs()[-1].id}").text

    assert "must be JSON" in visitor.press(page, "/signal", 400, data="{by: editor}")
    visitor.press(page, "/signal", data=' {"by": "Żaneta"}\r\n')
    app.flush()
    assert app.workflow_status(run).state["approval"] == {"by": "Żaneta"}
    assert "Send the signal" not in visitor.read(page)


def test_a_page_answers_only_the_wait_that_it_showed(app, visitor):
    run = app.workflow("twice").wait_for_signal("go").wait_for_signal("go").dispatch()
    page, shown = f"/workflows/{run.id}", run.status().wait_id
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', visitor.get(page).text))
    assert form["wait"] == shown
    visitor.press(page, "/signal")

    assert "no longer at the wait" in visitor.words(visitor.post(f"{page}/signal", data=form), 409)
    assert run.status().status == "waiting"


def test_a_run_is_retried_paused_resumed_and_cancelled(app, visitor, run):
    TROUBLES.append(ValueError("no brief"))
    app.flush()
    page = f"/workflows/{run.id}"
    assert "no brief" in visitor.read(page)
    for action, status in [
        ("/retry", "running"),
        ("/pause", "paused"),
        ("/resume", "running"),
        ("/cancel", "cancelled"),
    ]:
        visitor.press(page, action)
        assert app.workflow_status(run).status == status


def check(title: str):
    if TROUBLES:
        raise TROUBLES.pop()


@durable(version=3)
async def review(run, title: str):
    await run.step(check, title)
    return (await run.wait_for_signal("approve", "reject")).name


def test_a_durable_run_shows_its_calls_and_is_forked_and_answered(app, visitor):
    TROUBLES.append(Bury("<b>no title</b>"))
    failed = review.dispatch("Queues")
    app.flush()
    words = visitor.read(f"/workflows/{failed.id}")
    assert "Bury: <b>no title</b> failed" in words and "Version 3" in words and "Arguments" in words

    assert "Forked from run 1" in visitor.press(f"/workflows/{failed.id}", "/fork")
    app.flush()
    words = visitor.read("/workflows/2")
    assert "Send the signal approve" in words and "Send the signal reject" in words
    app.signal(2, "reject")
    app.flush()
    assert 'Result "reject"' in visitor.read("/workflows/2")
