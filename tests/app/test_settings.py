import inspect
from datetime import timedelta

import pytest

import queuety
from queuety import ConfigurationError, PayloadError, Queuety, QueuetyError, SchemaError
from tests.jobs.samples import Broken, Echo, job_count


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def attempts_given(**settings):
    with Queuety(**settings) as app:
        return app.job(app.dispatch(Echo())).max_attempts


def test_a_keyword_beats_the_environment_which_beats_the_default(monkeypatch):
    assert attempts_given() == 3
    monkeypatch.setenv("QUEUETY_MAX_ATTEMPTS", " 7\r\n")
    assert attempts_given() == 7
    assert attempts_given(max_attempts=9) == 9
    monkeypatch.setenv("QUEUETY_MAX_ATTEMPTS", "")
    assert attempts_given() == 3


@pytest.mark.parametrize(("text", "seconds"), [("linear", 5), ("2.5", 2.5), ("[40, 50]", 40)])
def test_backoff_from_the_environment(monkeypatch, text, seconds):
    monkeypatch.setenv("QUEUETY_RETRY_BACKOFF", text)
    with Queuety() as app:
        handle = app.dispatch(Broken())
        app.flush()
        job = app.job(handle)
    assert job.available_at - job.errors[0].at == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("database_url", 5),
        ("max_attempts", 0),
        ("max_attempts", 2.5),
        ("max_attempts", True),
        ("retry_backoff", "quadratic"),
        ("max_execution_time", -1),
        ("max_execution_time", "5m"),
        ("stale_timeout", 0),
        ("kill_grace", float("nan")),
        ("shutdown_grace", float("inf")),
        ("worker_sleep", 0),
        ("retention_days", -1),
        ("max_payload_bytes", "4MB"),
        ("durability", "off"),
        ("queue_cost_budgets", [1]),
        ("group_cost_budgets", {"imports": 0}),
        ("worker_max_jobs", 0),
        ("worker_max_memory", -5),
        ("table_prefix", "a; DROP TABLE b"),
        ("auto_migrate", "perhaps"),
        ("database_timeout", 0),
    ],
)
def test_a_bad_value_is_refused_by_name(monkeypatch, name, value):
    with pytest.raises(ConfigurationError, match=name):
        Queuety(**{name: value})
    monkeypatch.setenv(f"QUEUETY_{name.upper()}", str(value))
    with pytest.raises(ConfigurationError, match=f"QUEUETY_{name.upper()}"):
        Queuety()


def test_an_unknown_keyword_gets_a_suggestion():
    with pytest.raises(ConfigurationError, match=r"'retention'.*'retention_days'"):
        Queuety(retention=3)


def test_the_url_is_given_once():
    with pytest.raises(ConfigurationError, match="once"):
        Queuety("a.db", database_url="b.db")


def test_max_payload_bytes(make_app):
    app = make_app(max_payload_bytes=100)
    with pytest.raises(PayloadError, match="max_payload_bytes"):
        app.dispatch(Echo("x" * 100))
    assert job_count(app) == 0


def test_prefixes_keep_queues_in_one_database_apart(make_app):
    first, second = make_app(table_prefix="first_"), make_app(table_prefix="S" * 30)
    first.dispatch(Echo())
    assert (second.flush(), first.flush()) == (0, 1)


def test_without_auto_migrate_the_schema_waits_to_be_asked_for(make_app):
    app = make_app(auto_migrate=False)
    with pytest.raises(SchemaError, match="migrate"):
        app.dispatch(Echo())
    app.migrate()
    assert app.dispatch(Echo()).status() == "pending"


def test_every_error_but_those_that_steer_a_job_is_a_queuety_error():
    exported = {name: getattr(queuety, name) for name in queuety.__all__}
    strays = {
        name
        for name, value in exported.items()
        if inspect.isclass(value) and issubclass(value, BaseException)
        if not issubclass(value, QueuetyError)
    }
    assert strays == {"Bury", "Defer", "JobInterrupted", "JobTimeout", "Retry", "RunCancelled"}
    assert not any(issubclass(exported[name], Exception) for name in strays)
