import os
import socket
import subprocess
import sys
import threading
from importlib import import_module

import httpx
import psutil
import pytest

from harness.waiting import wait_until
from queuety import ConfigurationError, OptionError

pytestmark = pytest.mark.databases("sqlite")

MORE_HANDLERS = """
from tests.worker.service_app import app

@app.handler("count")
def count(payload):
    return len(payload)
"""
MORE_CLASSES = """
from queuety import Job

class Greet(Job):
    def handle(self):
        return "hello"
"""
SCRIPT = """
from queuety import Job, Queuety

app = Queuety({url!r})

class Greet(Job):
    def handle(self):
        return "hello"

if {condition}:
    job = Greet.dispatch()
    {statement}
    print(job.result(60))
"""


@pytest.fixture
def service(database_url, diary, monkeypatch):
    monkeypatch.setenv("QUEUETY_DATABASE_URL", database_url)
    with import_module("tests.worker.service_app").app as app:
        yield app
    del sys.modules["tests.worker.service_app"]


def run_script(folder, **blanks):
    (folder / "script.py").write_text(SCRIPT.format(**blanks))
    return subprocess.run([sys.executable, folder / "script.py"], capture_output=True, text=True)


def test_stop_waits_for_the_running_job(service, diary):
    with service.worker() as worker:
        assert diary.events() == ["startup"]
        with pytest.raises(ConfigurationError, match="already"):
            worker.start()
        running, waiting = service.dispatch("hold"), service.dispatch("hold")
        diary.wait_for("held")
        assert not worker.wait(0)
        threading.Timer(0.5, diary.signal, ["go"]).start()

    assert not worker.is_running
    assert running.result(0) != os.getpid()
    assert not psutil.pid_exists(running.result(0))
    worker.stop()
    with worker:
        assert waiting.result(60)


def test_it_serves_metrics_and_probes_while_it_runs(service):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        worker = service.worker(metrics_port=port)
        with pytest.raises(ConfigurationError, match=f"port {port}"):
            worker.start()
        assert not worker.is_running

    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
        for _ in range(2):
            with worker:
                wait_until(lambda: client.get("/ready").status_code == 200)
                assert "queuety_database_up 1.0" in client.get("/metrics").text
            with pytest.raises(httpx.ConnectError):
                client.get("/live")
    with pytest.raises(OptionError, match="metrics_port"):
        service.worker(metrics_port="all")


def test_executors_find_work_defined_in_other_modules(service, tmp_path, monkeypatch):
    (tmp_path / "more_handlers.py").write_text(MORE_HANDLERS)
    (tmp_path / "more_classes.py").write_text(MORE_CLASSES)
    monkeypatch.syspath_prepend(tmp_path)
    import_module("more_handlers")
    jobs = [service.dispatch("count"), service.dispatch(import_module("more_classes").Greet())]

    with service.worker():
        assert [job.result(60) for job in jobs] == [0, "hello"]


def test_start_raises_if_executors_cannot_start(service, diary):
    diary.signal("broken")

    with pytest.raises(ConfigurationError, match="could not start"):
        service.worker().start()


def test_the_app_must_be_importable(app):
    with pytest.raises(ConfigurationError, match="top level of a module"):
        app.worker().start()


@pytest.mark.parametrize("statement", ["app.worker(burst=True).run()", "app.worker().start()"])
def test_a_script_is_its_own_worker(app, database_url, tmp_path, statement):
    condition = "__name__ == '__main__'"

    ran = run_script(tmp_path, url=database_url, condition=condition, statement=statement)

    assert (ran.returncode, ran.stdout) == (0, "hello\n")
    assert app.workers() == []


def test_a_script_without_a_guard_does_not_multiply(database_url, tmp_path):
    ran = run_script(tmp_path, url=database_url, condition=True, statement="app.worker().start()")

    assert ran.returncode == 1
    assert 'if __name__ == "__main__"' in ran.stderr
