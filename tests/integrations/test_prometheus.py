import re
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from harness.databases import connect
from harness.waiting import wait_until

pytestmark = pytest.mark.slow

WATCHED = "tests.integrations.watched_app"
ODD_QUEUE = 'say "hi" \\ é'


def client_of(worker):
    return client_in(lambda: worker.log)


def client_in(read_log):
    *_, address = wait_until(lambda: re.findall(r"(http://127\.0\.0\.1:\d+)/metrics", read_log()))
    return httpx.Client(base_url=address, trust_env=False, timeout=60)


def probes(client):
    return [client.get(path).status_code for path in ("/live", "/ready")]


@contextmanager
def exporter(database_url):
    command = [sys.executable, "-m", "queuety", "exporter", "--database", database_url, "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            with client_in(process.stderr.readline) as client:
                yield client
        finally:
            process.terminate()
    assert process.returncode == 0


def sample(client, name, **labels):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return sum(
        found.value
        for family in families
        for found in family.samples
        if found.name == f"queuety_{name}" and labels.items() <= found.labels.items()
    )


def test_metrics_and_health(app, start_worker, advance):
    advance(app, -100)
    app.batch([{"handler": "loop", "queue": ODD_QUEUE}] * 3)
    app.batch([{"handler": "loop"}, {"handler": "loop"}, {"handler": "die"}])
    worker = start_worker(WATCHED, "--metrics-port", 0)

    with client_of(worker) as client:
        wait_until(lambda: sample(client, "buried_total", handler="die") == 1)
        wait_until(lambda: sample(client, "attempts_total", outcome="completed") == 2)
        assert sample(client, "attempts_total", handler="die", outcome="failed") == 1
        assert sample(client, "attempt_duration_seconds_count", handler="loop") == 2
        assert sample(client, "jobs", queue=ODD_QUEUE, status="pending") == 3
        assert sample(client, "due_jobs", queue=ODD_QUEUE) == 3
        assert sample(client, "oldest_due_seconds", queue=ODD_QUEUE) >= 100
        assert sample(client, "database_up") == 1
        assert client.get("/health").status_code == 200
        assert client.get("/elsewhere").status_code == 404
    assert worker.stop() == 0


@pytest.mark.databases("sqlite")
def test_health_fails_while_the_worker_cannot_write(app, start_worker, database_url):
    app.migrate()
    worker = start_worker(WATCHED, "--metrics-port", 0, stale_timeout=1)

    with client_of(worker) as client, closing(connect(database_url)) as stranger:
        wait_until(lambda: probes(client) == [200, 200])
        stranger.execute("BEGIN IMMEDIATE")
        wait_until(lambda: client.get("/health").status_code == 503)
        assert probes(client) == [200, 200]
        stranger.rollback()
        assert wait_until(lambda: client.get("/health").status_code == 200)


@pytest.mark.databases("sqlite")
def test_a_port_in_use_is_named(start_worker):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        worker = start_worker(WATCHED, "--metrics-port", port)

        assert worker.wait() == 1
    assert f"cannot serve metrics on 127.0.0.1, port {port}" in worker.log
    assert "Traceback" not in worker.log


@pytest.mark.databases("sqlite")
def test_a_worker_is_ready_between_starting_and_stopping(app, start_worker, diary):
    diary.signal("start slowly")
    job = app.dispatch("hold")
    worker = start_worker(WATCHED, "--metrics-port", 0)

    with client_of(worker) as client:
        wait_until(lambda: client.get("/health").status_code == 200)
        assert probes(client) == [200, 503]
        diary.signal("start")
        diary.wait_for("holding")
        assert probes(client) == [200, 200]
        worker.signal(signal.SIGTERM)
        wait_until(lambda: probes(client) == [200, 503])
    diary.signal("go")
    assert worker.wait() == 0
    assert app.job(job.id).status == "completed"


@pytest.mark.databases("sqlite")
def test_a_stuck_supervisor_is_not_live(app, start_worker, diary):
    diary.signal("fill the pipe")
    app.dispatch("hold")
    worker = start_worker(WATCHED, "--metrics-port", 0, stale_timeout=1)

    with client_of(worker) as client:
        diary.wait_for("holding")
        worker.signal(signal.SIGTERM)
        wait_until(lambda: client.get("/live").status_code == 503)
        diary.signal("read the pipe")
        assert wait_until(lambda: client.get("/live").status_code == 200)


def test_the_exporter_shows_held_jobs_and_their_age(
    app, start_worker, advance, diary, database_url
):
    advance(app, -100)
    for _ in range(4):
        app.dispatch("hold", concurrency_group="reports", concurrency_limit=1)
    app.pause("mail")

    with exporter(database_url) as client:
        assert sample(client, "jobs", queue="default", status="pending") == 4
        assert sample(client, "queue_paused") == sample(client, "queue_paused", queue="mail") == 1
        start_worker(WATCHED, "--concurrency", 2)
        wait_until(lambda: sample(client, "held_jobs", queue="default") == 3)
        assert sample(client, "oldest_due_seconds") == 0
        assert sample(client, "oldest_held_seconds", queue="default") >= 100
        diary.signal("go")
        wait_until(lambda: app.stats()["completed"] == 4)
        assert sample(client, "held_jobs") == sample(client, "oldest_held_seconds") == 0

        page = (Path(__file__).parents[2] / "docs/deployment.md").read_text()
        served = re.findall(r"^queuety_\w+", client.get("/metrics").text, re.MULTILINE)
        assert set(re.findall(r"queuety_\w+", page)) <= set(served)


@pytest.mark.databases("sqlite")
def test_sequences_chunks_and_holds_count_as_held(app, database_url):
    app.register("one", len)
    app.register("many", len, chunk_size=9, chunk_wait=600)
    app.hold("API", 600)
    app.dispatch("one", queue="sequence", sequence_key="a", delay=600)
    app.dispatch("one", queue="sequence", sequence_key="a")
    app.dispatch("one", queue="hold", concurrency_group="API")
    app.dispatch("many", queue="chunk")
    app.flush()

    with exporter(database_url) as client:
        for queue in ("sequence", "hold", "chunk"):
            assert sample(client, "held_jobs", queue=queue) == 1
        assert sample(client, "due_jobs") == 0


@pytest.mark.databases("sqlite")
def test_the_exporter_outlives_its_database(tmp_path):
    (tmp_path / "broken.db").write_text("not a database" * 100)

    with exporter(f"sqlite:///{tmp_path}/broken.db") as client:
        assert "queuety_database_up 0.0" in client.get("/metrics").text
        assert client.get("/live").status_code == 200
