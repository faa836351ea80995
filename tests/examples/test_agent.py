import json
import shutil
import socket
import sys
import threading
from importlib import import_module

import pytest
import uvicorn
from fastapi.testclient import TestClient

from harness.waiting import wait_until

pytestmark = pytest.mark.databases("sqlite")


@pytest.fixture
def budget():
    return 60


@pytest.fixture
def agent(_no_other_apps, database_url, budget, monkeypatch):
    monkeypatch.setenv("QUEUETY_DATABASE_URL", database_url)
    monkeypatch.setenv("AGENT_BUDGET", str(budget))
    module = import_module("examples.agent")
    with module.app:
        yield module
    del sys.modules["examples.agent"]


def ask(client):
    return client.post("/runs", json={"question": "My teapot is broken."}).json()["id"]


def follow(client, run, after=0):
    """The text of a run's items, and its last status."""
    body = client.get(f"/runs/{run}/events", headers={"Last-Event-ID": str(after)}).text
    events = [json.loads(line[6:]) for line in body.splitlines() if line.startswith("data: ")]
    return "".join(event.get("text", "") for event in events), events[-1]


def test_a_refund_is_made_only_if_it_is_approved(agent):
    with TestClient(agent.api) as client:
        runs = {answer: ask(client) for answer in ("approve", "reject")}
        for answer, run in runs.items():
            wait = wait_until(lambda run=run: agent.app.workflow_status(run).wait_id)
            clicks = [client.post(f"/runs/{run}/{answer}?wait={wait}") for _ in range(2)]
            assert [click.status_code for click in clicks] == [204, 409]
        approved, status = follow(client, runs["approve"])
        rejected, _ = follow(client, runs["reject"])

        assert approved.startswith("Let me look at your latest order first. [looking up order 7]")
        assert "[refunding order 7]I have refunded your order." in approved
        assert (status["status"], status["spent"], status["is_open"]) == ("completed", 35, False)
        assert "refunding" not in rejected
        assert rejected.endswith("a colleague will write to you. ")
        assert follow(client, runs["approve"], after=2)[0] == approved.removeprefix("Let me ")
        assert client.get("/runs/99/events").status_code == 404


@pytest.mark.parametrize("budget", [20])
def test_past_its_budget_the_run_fails(agent):
    with TestClient(agent.api) as client:
        text, status = follow(client, ask(client))

    assert (status["status"], "refunding" in text) == ("failed", False)
    assert "max_cost_units is 20" in status["error"]


@pytest.mark.slow
def test_the_page_shows_the_tokens_and_survives_a_reload(agent, unavailable):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        unavailable("no Chromium: install Debian's chromium package")
    server = uvicorn.Server(uvicorn.Config(agent.api, log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener, sync_playwright() as playwright:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.set_default_timeout(60_000)
            page.goto(f"http://127.0.0.1:{listener.getsockname()[1]}")
            page.get_by_role("button", name="Ask").click()
            page.get_by_text("refund all of it.").wait_for()
            page.reload()
            page.get_by_role("button", name="Approve").click()
            page.get_by_text("completed, 35 units spent").wait_for()
            lines = page.locator("#answer p").all_inner_texts()
        finally:
            server.should_exit = True
            thread.join()

    assert (len(lines), lines[-1]) == (5, "I have refunded your order. Sorry about the teapot.")
