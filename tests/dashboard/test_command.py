"""`queuety dashboard`."""

import signal
import socket
import sys

import httpx
import pytest

from harness.dashboard_process import running_dashboard
from queuety.cli import main

pytestmark = pytest.mark.databases("sqlite")


@pytest.fixture
def refusal(app, database_url, capsys):
    app.migrate()

    def run(*flags):
        with pytest.raises(SystemExit) as stopped:
            main(["dashboard", "--database", database_url, *flags])
        assert stopped.value.code
        [line] = capsys.readouterr().err.splitlines()
        return line

    return run


def test_links_have_the_prefix_that_a_proxy_strips(app, database_url):
    app.migrate()
    with running_dashboard(database_url, "--root-path", "queue/") as dashboard:
        page = httpx.get(f"{dashboard.url}/jobs", trust_env=False, timeout=60).text
    assert 'href="/queue/buried"' in page and 'href="/buried"' not in page


def test_it_serves_on_loopback_and_stops_cleanly(app, database_url):
    app.dispatch("any", queue="mail")
    with running_dashboard(database_url) as (url, process):
        assert url.startswith("http://127.0.0.1:")
        assert "No worker serves <b>mail" in httpx.get(url, timeout=60, trust_env=False).text
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0


def test_a_password_a_name_and_read_only(app, database_url):
    app.migrate()
    flags = "--read-only", "--allowed-host", "ops.example.com"
    with (
        running_dashboard(database_url, *flags, QUEUETY_DASHBOARD_PASSWORD="ha:sło\n") as (url, _),
        httpx.Client(base_url=url, timeout=60, trust_env=False) as client,
    ):
        assert client.get("/").headers["www-authenticate"].startswith("Basic")
        assert client.get("/", auth=("ada", "ha")).status_code == 401
        assert client.get("/", headers={"authorization": "Basic !a"}).status_code == 401
        named = client.get("/", auth=("ada", "ha:sło"), headers={"host": "ops.example.com"})
        assert named.status_code == 200 and "read-only" in named.text


@pytest.mark.parametrize("flags", [["--host", "0.0.0.0"], ["--host", "::", "--password", " "]])
def test_another_address_is_refused_without_a_password(refusal, monkeypatch, flags):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it listened"))
    assert "needs a password: set QUEUETY_DASHBOARD_PASSWORD" in refusal(*flags)


def test_a_port_in_use(refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refusal("--port", str(taken.getsockname()[1]))


def test_a_missing_extra_says_what_to_install(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "[dashboard]" in refusal("--port", "0")
