"""What people type on the command line or in the dashboard gets an answer, never a traceback."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from urllib.parse import urlencode

import pytest
from hypothesis import strategies as st
from starlette.testclient import TestClient

from queuety import Job
from queuety.cli import main
from queuety.cli.dispatching import dispatch
from queuety.cli.reports import list_jobs
from queuety.dashboard import create_app
from queuety.dashboard.job_filter import LABELS
from tests.fuzz.inputs import damaged, fuzz, keywords, texts

typed = texts | damaged(
    *("7", "0.5", "tenant=7", "pending", "2h", "15 min", "999999999d"),
    *("2030-01-31 14:00 UTC", "9999-12-31T23:59-12:00", "0001-01-01T00:00+12:00"),
)
payloads = damaged(
    '{"amount": 1.10, "at": "2030-01-31T09:00+01:00[Europe/Warsaw]", "lines": {"1": [2.5e3]}}',
    '{"amount": "1E+3", "at": null, "lines": {}, "$queuety": {"at": "\\ud83d\\ude00"}}',
)


@dataclass
class Invoice(Job):
    amount: Decimal
    at: datetime | None
    lines: dict[int, list[float | Decimal]]

    def handle(self): ...


@pytest.fixture
def run(queue, tmp_path, capsys):
    def run(*arguments):
        try:
            main([*arguments, f"--database={tmp_path / 'queue.db'}"])
        except SystemExit:
            [line] = capsys.readouterr().err.splitlines()
            assert line.startswith("queuety: ")
        capsys.readouterr()

    return run


def flags_of(command):
    """Those that take a value, and open nothing."""
    names = {each.opts[0] for each in command.params if not getattr(each, "is_flag", True)}
    given = keywords(names - {"--app", "--database", "--from"}, typed)
    return given.map(lambda flags: [f"{name}={text}" for name, text in flags.items()])


@fuzz(dispatching=flags_of(dispatch), listing=flags_of(list_jobs))
def test_flags(run, dispatching, listing):
    run("dispatch", "mirror", *dispatching)
    run("list", "--limit=2", *listing)


@fuzz(text=payloads, name=st.sampled_from(["mirror", f"{__name__}.Invoice"]))
def test_a_payload(run, tmp_path, text, name):
    run("dispatch", name, f"--payload={text}", "--unique")
    (lines := tmp_path / "lines").write_bytes(text.encode(errors="surrogatepass"))
    run("dispatch", name, f"--from={lines}")
    run("list", "--limit=2", "--format=json")


@fuzz(
    path=st.sampled_from(["/jobs", "/find", "/buried", "/metrics", "/workflows", "/fairness"]),
    query=keywords([*LABELS, "before", "after", "minutes"], typed),
)
def test_an_address_in_the_dashboard(queue, path, query):
    queue.dispatch("mirror", unique=True)
    browser = TestClient(create_app(queue, authorize=lambda request: True), "http://localhost")
    response = browser.get(f"{path}?{urlencode(query, errors='surrogatepass')}")
    assert response.status_code in (200, 400, 404)
