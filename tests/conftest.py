"""One suite for every database: a test that takes `app` or `database_url` runs on each."""

import json
import os
import signal
from contextlib import ExitStack
from functools import cache

import pytest

from harness import diary as diary_file
from harness.databases import scratch_database
from harness.servers import MySQL, Postgres
from harness.worker_process import WorkerProcess
from queuety import Queuety

SERVERS = {
    "postgresql": (Postgres, "QUEUETY_TEST_POSTGRES"),
    "mysql": (MySQL, "QUEUETY_TEST_MYSQL"),
}
KINDS = os.environ.get("QUEUETY_TEST_DATABASES", "sqlite,postgresql,mysql").split(",")


def pytest_configure(config):
    config.addinivalue_line("markers", "databases(*kinds): run on these kinds of database only")
    # A script's background job ignores Ctrl-C, and so would every process that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_generate_tests(metafunc):
    own = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    if "database_kind" in metafunc.fixturenames and not any("database_kind" in n for n in own):
        marker = metafunc.definition.get_closest_marker("databases")
        kinds = [kind for kind in KINDS if not marker or kind in marker.args]
        metafunc.parametrize("database_kind", kinds)


@pytest.fixture(scope="session")
def unavailable():
    """Call it when a test lacks a server or a program. It skips, except in CI, where it fails."""

    def give_up(reason):
        if os.environ.get("QUEUETY_TEST_SKIP_NOTHING"):
            pytest.fail(reason)
        pytest.skip(reason)

    return give_up


@pytest.fixture(scope="session")
def server_url(unavailable):
    """Gives the URL of the shared server of a kind, which is started when first asked for."""
    with ExitStack() as servers:

        @cache
        def url_of(kind):
            server, variable = SERVERS[kind]
            if url := os.environ.get(variable):
                return url
            if not server.available():
                unavailable(f"no {kind} server: install one, or set {variable} to the URL of one")
            return servers.enter_context(server(durable=False)).url

        yield url_of


@pytest.fixture
def database_url(database_kind, server_url, tmp_path):
    """An empty database."""
    if database_kind == "sqlite":
        yield f"sqlite:///{tmp_path / 'queue.db'}"
    else:
        with scratch_database(server_url(database_kind)) as url:
            yield url


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith("QUEUETY_") and not name.startswith("QUEUETY_TEST_"):
            monkeypatch.delenv(name)


@pytest.fixture
def make_app(database_url):
    """Makes apps on the test's database, with any settings, and closes them afterwards."""
    with ExitStack() as apps:
        yield lambda **settings: apps.enter_context(Queuety(database_url, **settings))


@pytest.fixture
def app(make_app):
    with make_app().activate() as activated:
        yield activated


@pytest.fixture
def advance():
    """`advance(app, seconds)` moves that app's clock, for itself and its flushes."""

    def move(app, seconds):
        app._core.clock_offset += seconds

    return move


@pytest.fixture
def diary(tmp_path, monkeypatch):
    monkeypatch.setenv(diary_file.VARIABLE, str(tmp_path / "diary"))
    return diary_file.Diary(tmp_path / "diary")


@pytest.fixture
def start_worker(database_url, diary, tmp_path):
    """`start_worker(module, *flags, **settings)`. Workers are killed when the test ends."""
    workers = []

    def start(module, *flags, **settings):
        environment = {
            f"QUEUETY_{name.upper()}": value if isinstance(value, str) else json.dumps(value)
            for name, value in {"database_url": database_url, **settings}.items()
        }
        arguments = ["--app", getattr(module, "__name__", module), *map(str, flags)]
        workers.append(WorkerProcess(arguments, environment, tmp_path / f"{len(workers)}.log"))
        return workers[-1]

    yield start
    for worker in workers:
        worker.kill()
        print(f"--- worker {worker.pid}\n{worker.log[-20_000:]}")
