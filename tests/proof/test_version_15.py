"""A database that 0.2.0 wrote must open, and finish its work, under every later Queuety."""

import re
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import pytest

from harness.databases import run_sql
from harness.dumps import load_dump
from queuety import Priority
from queuety.testing import Clock
from tests.proof.test_version_1 import schema_of
from tests.proof.version_15 import jobs
from tests.proof.version_15.jobs import DAY, Say

FOLDER = Path(jobs.__file__).parent
CARD = "4111 1111 1111 1234"

pytestmark = pytest.mark.empty_database


@pytest.fixture
def app(make_app, database_kind, database_url):
    load_dump(FOLDER, database_kind, database_url)
    jobs.ran.clear()
    app = make_app(encryption_keys=[jobs.ENCRYPTION_KEY])
    Clock(app).move_to(jobs.WRITTEN_AT + timedelta(hours=1))
    with app.activate():
        yield app


def said(app):
    return {job.payload["text"]: job for job in app.jobs(limit=1000) if "text" in job.payload}


def ran(prefix):
    return [text for text in jobs.ran if text.startswith(prefix)]


def pass_a_day(app):
    Clock(app).advance(DAY)
    app.flush()


@pytest.mark.parametrize("kind", ["sqlite", "postgresql", "mysql"])
def test_it_has_rows_in_every_table_that_the_release_added(kind):
    def tables(verb, folder):
        return set(re.findall(rf"{verb} (\w+)", (folder / f"{kind}.sql").read_text("utf-8")))

    creating = "CREATE TABLE IF NOT EXISTS"
    added = tables(creating, FOLDER) - tables(creating, FOLDER.with_name("version_1"))
    assert len(added) == 15
    assert added <= tables("INTO", FOLDER)


def test_it_migrates_to_the_schema_of_a_fresh_database(app, make_app, database_kind, database_url):
    app.migrate()
    migrated = schema_of(database_kind, database_url)
    run_sql(database_url, *(f"DROP TABLE {table}" for table in migrated["tables"]))

    make_app().migrate()

    assert schema_of(database_kind, database_url) == migrated, "a released migration has changed"


def test_its_keys_still_match_and_all_its_work_is_finished(app):
    check_what_is_stored(app)
    check_that_twins_are_found(app)

    app.flush()
    assert not ran(("sequence", "debounced", "on hold", "limited", "expires"))
    assert [text[0] for text in ran(("large", "small"))][:6].count("l") == 4

    pass_a_day(app)
    app.retry(said(app)["sequence 1"])
    assert app.release_hold("api")
    app.resume("mail")
    app.resume_schedule("paused")
    answer_the_runs(app)
    app.flush()
    pass_a_day(app)

    check_jobs(app)
    check_runs(app)
    assert app.count_jobs(status="pending") == app.count_jobs(status="processing") == 0


def check_what_is_stored(app):
    stored = said(app)
    assert [job.handler for job in app.jobs(tags={"request": "it's \\ zażółć 🐘"})] == ["invoice"]
    assert [run.name for run in app.workflows(tags={"tenant": 7})] == ["squares", "report"]
    assert app.jobs(handler="charge")[0].payload == {"card": "•••"}
    assert stored["its worker was lost"].errors[0].type == "WorkerLost"
    assert (stored["sequence 1"].status, stored["sequence 2"].status) == ("buried", "pending")
    assert {(limit.kind, limit.key) for limit in app.limits()} >= {("hold", "api")}
    assert {each.name: each.paused for each in app.schedules()} == {
        "paused": True,
        "starts a run": False,
    }
    assert [(batch.total, batch.pending) for batch in app.batches()] == [(3, 2)]
    assert {run.name: run.status for run in app.workflows()} == {
        "report": "waiting",
        "squares": "completed",
        "booking": "waiting",
        "stumble": "failed",
        "inverses": "waiting",
    }


def check_that_twins_are_found(app):
    """Each is found by a digest, which a later release must work out in the same way."""
    assert jobs.charge.dispatch(CARD).duplicate
    assert app.dispatch(Say("debounced, last"), debounce_for=DAY, debounce_key="edit").duplicate
    [report] = app.workflows(name="report")
    assert jobs.report.pending(3).idempotency_key("december").dispatch().id == report.id
    app.dispatch(Say("sequence 4"), sequence_key="account")
    assert app.dispatch(jobs.InChunks("chunk 3")).status() == "pending"
    app.signal(report, "approve", "a repeat of the key, so it is dropped", key="draft 1")


def answer_the_runs(app):
    runs = {run.name: run for run in app.workflows()}
    app.signal(runs["report"], "reject", wait=runs["report"].wait_id)
    app.cancel_workflow(runs["booking"])
    app.retry(said(app)["step, failed"])


def check_jobs(app):
    app.purge(days=365)
    finished = said(app)
    assert "kept for two hours" not in finished
    assert finished.pop("expires").status == "cancelled"
    assert {finished.pop(f"chunk {number}").result for number in (1, 2, 3)} == {"one of 3"}
    assert finished.keys() >= {"on hold", "expires later", "scheduled", "after the batch"}
    for text, job in finished.items():
        assert job.workflow_id or (job.status, job.result) == ("completed", text)
    assert ran("sequence") == ["sequence 1", "sequence 2", "sequence 3", "sequence 4"]
    assert ran("debounced") == ["debounced, last"]
    assert sorted(ran("limited")) == ["limited x", "limited y"]
    assert finished["member, added"].priority is Priority.HIGH
    items = app.get_handle(finished["emitting"]).stream()
    assert [(item.id, item.data) for item in items] == [(1, {"attempt": 1}), (2, {"attempt": 2})]

    [invoice], [charge] = (
        app.jobs(tags={"tenant": 7}, handler="invoice"),
        app.jobs(handler="charge"),
    )
    assert ran("invoice") == ["invoice due 31 January, {'by': 'post'}"]
    assert app.get_handle(invoice).result() == Decimal("3.10")
    assert app.get_handle(charge).result() == "1234"


def check_runs(app):
    runs = {run.name: app.workflow_status(run) for run in app.workflows()}
    report = app.get_workflow_handle(runs["report"])
    total = sum(number * number for number in (0, 1, 2, *range(100, 120)))
    assert report.result() == {"total": total, "caught": "refused", "said": ["first", "reject"]}
    assert not ran("square"), "a recorded step must not run again"
    assert sorted(item.data for item in report.stream()) == list(range(100, 120))
    assert (runs["booking"].status, ran("refund")) == ("cancelled", ["refund to 5678"])
    assert runs["stumble"].result == "step, failed"
    inverses = runs["inverses"]
    assert (inverses.status, inverses.version, inverses.state["timed_out"]) == (
        "completed",
        3,
        True,
    )
    assert [item["value"] for item in inverses.state["inverses"]] == [0.5, None]
    assert {"after the report", "booking cancelled", "after the inverses"} <= set(jobs.ran)
    assert [run.status for run in app.workflows(name="squares")] == ["completed"] * 3
