"""Sentry's state is global, so the app runs in other processes. CI runs this on SDK 2 and 3."""

import subprocess
import sys

import pytest

from harness.worker_process import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite")]

APP = "tests.integrations.reported_app"


@pytest.fixture
def events_from(database_url, diary, monkeypatch):
    monkeypatch.setenv("QUEUETY_DATABASE_URL", database_url)

    def run(command, *flags):
        arguments = [sys.executable, "-m", "queuety", command, "--app", APP, *flags]
        subprocess.run(arguments, cwd=ROOT, timeout=120, check=True)
        sent = [entry.sent for entry in diary.entries("sentry")]
        return sorted(sent, key=lambda event: event["contexts"]["queuety"]["job_id"])

    return run


def error_of(event):
    return event["exception"]["values"][-1]["type"]


def traces_of_users(event):
    """Who the event's user, tags and breadcrumbs say that the job was for."""
    return (
        event.get("user", {}).get("id"),
        [name for name, value in event["tags"].items() if value == "yes"],
        [crumb["message"] for crumb in event.get("breadcrumbs", {}).get("values", [])],
    )


@pytest.mark.parametrize(
    "command", ["flush", "work --burst", "work --burst --concurrency 4"], ids=str
)
def test_each_failure_is_one_event_with_only_its_own_jobs_details(app, events_from, command):
    for handler in ("plain", "coroutine"):
        app.dispatch(handler, {"user": "ann", "fails": False})
        for user in ("bob", None, "cy"):
            app.dispatch(handler, {"user": user}, max_attempts=1, tags={"tenant": user})

    events = events_from(*command.split())

    each = [("bob", ["bob"], ["bob"]), (None, [], []), ("cy", ["cy"], ["cy"])]
    assert list(map(traces_of_users, events)) == each * 2
    assert [event["transaction"] for event in events] == ["plain"] * 3 + ["coroutine"] * 3
    assert [event["tags"].get("tenant") for event in events] == ["bob", None, "cy"] * 2
    assert {error_of(event) for event in events} == {"KeyError"}
    assert {event["tags"]["region"] for event in events} == {"north"}
    assert len({event["contexts"]["trace"]["trace_id"] for event in events}) == 6


def test_every_kind_of_failure_and_nothing_else(app, events_from):
    for handler in ("die", "defer", "slow", "warn", f"{APP}.Clumsy"):
        app.dispatch(handler, queue="tea", max_attempts=1)

    died, timed_out, warned, failed, hook = events_from("work", "--burst", "--queue", "tea")

    assert died["fingerprint"] == ["queuety", "WorkerLost", "die"]
    assert died["tags"] == {"region": "north", "queuety.handler": "die", "queuety.queue": "tea"}
    assert died["contexts"]["queuety"] == {
        "job_id": 1,
        "handler": "die",
        "queue": "tea",
        "attempt": 1,
        "max_attempts": 1,
    }
    assert (error_of(timed_out), timed_out["user"]) == ("JobTimeout", {"id": "ann"})
    assert (warned["message"], warned["transaction"]) == ("low on tea", "warn")
    assert (error_of(failed), error_of(hook)) == ("KeyError", "OSError")
    mechanism = failed["exception"]["values"][-1]["mechanism"]
    assert (mechanism["type"], mechanism["handled"]) == ("queuety", False)
