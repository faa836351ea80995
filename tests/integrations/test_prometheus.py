import re
import socket
from contextlib import closing

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from harness.databases import connect
from harness.waiting import wait_until

WATCHED = "tests.integrations.watched_app"
ODD_QUEUE = 'say "hi" \\ é'


def client_of(worker):
    [address] = wait_until(lambda: re.findall(r"(http://127\.0\.0\.1:\d+)/metrics", worker.log))
    return httpx.Client(base_url=address, trust_env=False, timeout=60)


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
        wait_until(lambda: client.get("/health").status_code == 200)
        stranger.execute("BEGIN IMMEDIATE")
        wait_until(lambda: client.get("/health").status_code == 503)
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
