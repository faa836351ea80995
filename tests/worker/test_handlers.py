"""Which code a worker will run for a row, and what it does when it has none."""

import os
import subprocess
import sys
from textwrap import dedent

import pytest

from tests.worker.watching import error_types

JOB = """
from queuety import Job

class Greet(Job):
    def handle(self):
        return "hello"
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a module that workers can import, and this process cannot."""
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    def write_module(name, source=""):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(dedent(source))
        return path

    return write_module


@pytest.mark.databases("sqlite")
def test_a_class_dispatched_by_its_own_script_runs(app, database_url, write, start_worker):
    script = write(
        "script.py", JOB + "\nif __name__ == '__main__':\n    print(Greet.dispatch().id)"
    )
    environment = {**os.environ, "QUEUETY_DATABASE_URL": database_url}
    job_id = int(subprocess.check_output([sys.executable, script], env=environment))

    assert start_worker("script", "--burst").wait() == 0

    assert (app.job(job_id).handler, app.job(job_id).result) == ("script.Greet", "hello")


@pytest.mark.databases("sqlite")
def test_a_worker_imports_only_its_own_packages_and_runs_only_jobs(app, write, start_worker, diary):
    noting = "from harness.diary import note\n"
    write("shop/__init__.py")
    write("shop/jobs.py", JOB)
    write("shop/broken.py", "import a_missing_library")
    write("shop/tools.py", noting + "def wipe(*args):\n    note('called')")
    write("shop/__main__.py", noting + "note('imported')")
    write("stranger.py", noting + "note('imported')" + JOB)
    own, broken = app.dispatch("shop.jobs.Greet"), app.dispatch("shop.broken.Job", max_attempts=1)
    strangers = (
        "stranger.Greet",
        "shop.tools.wipe",
        "shop.__main__.Job",
        "os.getpid",
        "shop.gone.Job",
    )
    refused = [app.dispatch(name) for name in strangers]

    worker = start_worker("shop", "--burst")

    assert worker.wait() == 0
    assert own.result() == "hello"
    assert error_types(app.job(broken)) == ["ModuleNotFoundError"]
    for record in map(app.job, refused):
        assert (record.status, record.attempts, record.errors) == ("pending", 0, [])
        assert worker.log.count(f"No handler here is named {record.handler!r}") == 1
    assert diary.events() == []


def test_an_unknown_handler_waits_ever_longer_and_is_buried_after_an_hour(app, advance):
    job = app.dispatch("not_deployed")
    pauses, due = [], app.job(job).available_at

    while app.flush() == 0 and (record := app.job(job)).status == "pending":
        assert "not_deployed" in record.waiting_for
        pauses.append((record.available_at - due).total_seconds())
        due = record.available_at
        advance(app, pauses[-1])

    assert (record.status, record.attempts) == ("buried", 0)
    assert error_types(record) == ["UnknownHandler"]
    assert pauses[0] < pauses[-1] and sum(pauses) == pytest.approx(3600, abs=120)
    app.register("not_deployed", lambda payload: "deployed")
    app.retry(job)
    assert (app.flush(), job.result()) == (1, "deployed")


def test_the_hour_starts_afresh_once_a_worker_has_known_the_handler(make_app, advance):
    old, new = make_app(), make_app()
    new.register("flaky", lambda payload: 1 / 0)
    job = new.dispatch("flaky", backoff=7200)
    old.flush()
    advance(new, 60)
    assert new.flush() == 1

    advance(old, 8000)
    old.flush()

    assert job.status() == "pending"


@pytest.mark.databases("sqlite")
def test_a_worker_whose_executors_cannot_start_says_why_and_exits(app, write, start_worker):
    source = """
        from queuety import Queuety

        app = Queuety()

        @app.on_startup
        def connect():
            raise OSError("no licence file")
    """
    write("unfit.py", source)
    job = app.dispatch("anything")

    worker = start_worker("unfit")

    assert worker.wait() != 0
    assert "no licence file" in worker.log
    assert (job.status(), app.job(job).attempts) == ("pending", 0)


def test_no_job_starts_from_a_module_that_is_still_being_imported(app, start_worker, diary):
    names = "early", "tests.worker.late_module.first", "named"
    for name in names:
        app.register(name, len, max_attempts=1)
    app.batch({"handler": name} for name in names)

    assert start_worker("tests.worker.late_app", "--burst", "--concurrency=4").wait() == 0

    assert [entry.greeting for entry in diary.entries("named")] == ["hello"]
