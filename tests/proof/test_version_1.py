"""A database that version 1 wrote must open, and finish its work, under every later Queuety."""

from datetime import timedelta

import pytest
import sqlalchemy

from harness.databases import run_sql
from queuety.store.schema.ddl import ddl_for
from queuety.store.schema.tables import metadata
from queuety.testing import Clock
from tests.proof.version_1 import jobs
from tests.proof.version_1.jobs import Say
from tests.proof.version_1.loading import load_version_1

pytestmark = pytest.mark.empty_database

DRIVERS = {"sqlite": "sqlite", "postgresql": "postgresql+psycopg", "mysql": "mysql+pymysql"}
# What SQLAlchemy does not reflect.
TABLE_OPTIONS = {
    "sqlite": "SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'",
    "postgresql": "SELECT relname, reloptions FROM pg_class WHERE reloptions IS NOT NULL",
    "mysql": "SELECT table_name, engine, table_collation FROM information_schema.tables "
    "WHERE table_schema = DATABASE()",
}
STORED = {
    "completed": {"completed", "skipped", "within its limit", "member, done"},
    "cancelled": {"cancelled"},
    "buried": {"buried", "hooks owed"},
    "processing": {"processing"},
    "pending": {"ready: it's \\ zażółć 🐘", "delayed", "in backoff", "waiting", "held", "paused"}
    | {"member, delayed"},
}


@pytest.fixture(autouse=True)
def _version_1(database_kind, database_url):
    load_version_1(database_kind, database_url)


def said(app):
    return {job.payload["text"]: job for job in app.jobs() if not job.workflow_id}


def test_its_jobs_schedule_batch_and_workflow_are_finished(app):
    clock, stored = Clock(app), said(app)
    clock.move_to(jobs.WRITTEN_AT + timedelta(hours=1))
    jobs.events.clear()
    [batch], [run] = app.batches(), app.workflows()
    assert {text: job.status for text, job in stored.items()} == {
        text: status for status, texts in STORED.items() for text in texts
    }
    assert (batch.total, batch.pending, run.status) == (2, 1, "waiting")
    assert stored["buried"].errors[0].message == "the first attempt fails"
    assert app.dispatch(Say("again"), unique="webhook").id == stored["completed"].id
    assert app.dispatch(Say("ready: it's \\ zażółć 🐘"), unique=True).duplicate

    assert app.recover() == 1
    assert app.flush() == 2  # the recovered job and the ready one
    assert sorted(jobs.events) == ["hooks owed: caught", "hooks owed: failed"]

    assert app.retry_buried() == 2
    app.retry(stored["cancelled"])
    app.resume("mail")
    app.signal(run.id, "approval", {"by": "editor"})
    clock.advance(timedelta(days=1))
    app.flush()

    finished = said(app)
    assert finished.keys() == stored.keys() | {"scheduled", "after the batch"}
    assert finished.pop("skipped").skipped
    assert all((job.status, job.result) == ("completed", text) for text, job in finished.items())
    assert app.find_batch(batch.id).finished
    run = app.workflow_status(run.id)
    assert run.status == "completed"
    assert (run.state["total"], run.state["approval"]) == (14, {"by": "editor"})


def test_it_migrates_to_the_schema_of_a_fresh_database(make_app, database_kind, database_url):
    make_app().migrate()
    migrated = schema_of(database_kind, database_url)
    run_sql(database_url, *(f"DROP TABLE {table}" for table in migrated["tables"]))

    make_app().migrate()

    assert schema_of(database_kind, database_url) == migrated, "version 1's DDL must not change"


def test_it_migrates_to_the_tables_that_queries_expect(make_app, database_kind, database_url):
    app = make_app()
    app.migrate()
    migrated = schema_of(database_kind, database_url)
    run_sql(database_url, *(f"DROP TABLE {table}" for table in migrated["tables"]))

    ddl = ddl_for(app._core.store.dialect)
    for table in metadata.sorted_tables:
        run_sql(database_url, ddl.create_table(table), *map(ddl.create_index, table.indexes))

    declared = schema_of(database_kind, database_url)
    if database_kind == "postgresql":  # only migrations set autovacuum
        declared["options"] = migrated["options"]
    assert declared == migrated, "store/schema/tables/ and store/schema/versions/ disagree"


def schema_of(kind, url):
    engine = sqlalchemy.create_engine(sqlalchemy.make_url(url).set(drivername=DRIVERS[kind]))
    with engine.connect() as connection:
        inspector = sqlalchemy.inspect(connection)
        schema = {"tables": sorted(inspector.get_table_names())}
        for table in schema["tables"]:
            schema[f"key of {table}"] = inspector.get_pk_constraint(table)["constrained_columns"]
            for part in ("columns", "indexes", "check_constraints"):
                found = getattr(inspector, f"get_{part}")(table)
                schema[f"{part} of {table}"] = sorted(map(as_text, found))
    engine.dispose()
    return schema | {"options": sorted(run_sql(url, TABLE_OPTIONS[kind]))}


def as_text(detail):
    if isinstance(detail, dict):
        return ", ".join(f"{name}={as_text(value)}" for name, value in detail.items())
    return str(detail) if isinstance(detail, sqlalchemy.ClauseElement) else repr(detail)
