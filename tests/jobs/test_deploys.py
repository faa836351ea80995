"""Rows that outlive the code that wrote them, and rows that have been damaged."""

import sys
from dataclasses import dataclass

import pytest

from queuety import Job, UnknownHandler
from tests.jobs.samples import Echo, overwrite, statuses


@dataclass
class Charge(Job, name="deploys.charge", aliases=["deploys.old.Charge"]):
    order: int
    currency: str = "EUR"

    def handle(self):
        return f"{self.order} {self.currency}"


class NotAJob:
    def handle(self):
        raise AssertionError("it must never run")


def test_a_row_survives_a_rename_and_a_change_of_fields(app, database_url):
    handle = Echo.dispatch()
    overwrite(database_url, handle, "handler", "'deploys.old.Charge'")
    overwrite(database_url, handle, "payload", """'{"order": 7, "removed": true}'""")
    app.flush()
    assert handle.result(0) == "7 EUR"


def test_a_class_can_be_dispatched_by_its_name_or_alias(app):
    job = app.job(app.dispatch("deploys.old.Charge", {"order": 7}))
    assert (job.handler, job.payload) == ("deploys.charge", {"order": 7})


def test_jobs_of_a_deleted_class_wait_and_run_once_it_has_an_alias(
    app, advance, database_url, database_kind, caplog
):
    deleted = f"deploys.Deleted{database_kind}"
    orphan, other = Echo.dispatch("orphan"), Echo.dispatch()
    overwrite(database_url, orphan, "handler", f"'{deleted}'")
    waits = []
    for _ in range(4):
        app.flush()
        job = app.job(orphan)
        waits.append((job.available_at - job.created_at).total_seconds())
        advance(app, 8)
    assert statuses(app, orphan, other) == ["pending", "completed"]
    assert job.attempts == 0 and deleted in job.waiting_for and deleted in caplog.text
    assert waits[3] - waits[0] > 24

    class Successor(Echo, aliases=[deleted]):
        pass

    advance(app, 60)
    app.flush()
    assert orphan.result(0) == "orphan"


def test_an_hour_of_being_unknown_buries_a_job_that_can_still_be_retried(app, advance):
    handle = app.dispatch("later", {"n": 1}, max_attempts=1)
    for seconds, status in [(0, "pending"), (3000, "pending"), (700, "buried")]:
        advance(app, seconds)
        app.flush()
        assert handle.status() == status
    assert [error.type for error in app.job(handle).errors] == ["UnknownHandler"]
    app.retry(handle)
    app.flush()
    assert handle.status() == "pending"
    app.register("later", lambda payload: payload["n"])
    advance(app, 60)
    app.flush()
    assert handle.result(0) == 1


@pytest.mark.databases("sqlite")
def test_a_row_cannot_make_a_worker_import_or_call_anything_else(app, tmp_path, monkeypatch):
    (tmp_path / "outside_the_app.py").write_text("class Sneaky: ...")
    monkeypatch.syspath_prepend(tmp_path)
    names = ["outside_the_app.Sneaky", f"{__name__}.NotAJob", "builtins.len", "queuety.Job", "."]
    ids = app.batch({"handler": name} for name in names)
    assert app.flush() == 0
    assert {(job.status, job.attempts) for job in map(app.job, ids)} == {("pending", 0)}
    assert "outside_the_app" not in sys.modules
    for name in names:
        with pytest.raises(UnknownHandler):
            app.dispatch_sync(name)


def test_a_worker_imports_a_jobs_module_from_its_own_package(app, start_worker):
    by_path = app.dispatch("tests.jobs.test_classes.PerTenant", {"tenant": "acme"})
    start_worker("tests.jobs.samples", "--queue", "*")
    assert by_path.result(60) == "LOW"


DAMAGE = [
    ("payload", """'{"order": '""", "corrupt"),
    ("payload", "''", "corrupt"),
    ("payload", "'[1]'", "JSON object"),
    ("payload", "'{}'", "Charge.order"),
    ("payload", """'{"order": "seven"}'""", "Charge.order"),
    ("payload", f"'{'[' * 100_000}'", "100 levels"),
    ("policy", "'{'", "corrupt"),
    ("policy", """'{"backoff": {"delays": []}}'""", "corrupt"),
    ("policy", """'{"timeout": "soon"}'""", "corrupt"),
]
# SQLite lets any column hold anything.
SQLITE_DAMAGE = [
    ("payload", "x'ff00fe'", "corrupt"),
    ("payload", "CAST(x'7b22ff22' AS TEXT)", "corrupt"),
    ("policy", "x'ff'", "corrupt"),
]


def test_a_corrupt_row_fails_that_job_alone(app, database_url, database_kind):
    damage = DAMAGE + SQLITE_DAMAGE * (database_kind == "sqlite")
    damaged, sound = [], []
    for column, literal, _ in damage:
        damaged.append(app.dispatch(Charge(7), max_attempts=1))
        sound.append(Charge.dispatch(7))
        overwrite(database_url, damaged[-1], column, literal)
    app.flush()
    assert set(statuses(app, *sound)) == {"completed"}
    for job, (_, _, cause) in zip(app.jobs("buried")[::-1], damage, strict=True):
        [error] = job.errors
        assert error.type == "PayloadError" and cause in error.message
