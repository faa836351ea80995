"""One suite for every database: a test that takes `app` or `database_url` runs on each."""

import json
import os
import signal
from contextlib import ExitStack, closing
from functools import cache

import pytest

from harness import diary as diary_file
from harness.databases import scratch_database
from harness.reuse import ReusedDatabase
from harness.servers import MySQL, PgBouncer, Postgres
from harness.worker_process import WorkerProcess
from queuety import Queuety
from queuety.jobs.context import open_apps

SERVERS = {
    "postgresql": (Postgres, "QUEUETY_TEST_POSTGRES"),
    "mysql": (MySQL, "QUEUETY_TEST_MYSQL"),
}
KINDS = ["sqlite", *SERVERS]
CHOSEN_KINDS = os.environ.get("QUEUETY_TEST_DATABASES", ",".join(KINDS)).split(",")
MOST_PROCESSES = 8  # they share each server's connections
MARKERS = [
    "databases(*kinds): run on these kinds of database only",
    "empty_database: start with no tables, although the test takes `app`",
    "slow: a test of many seconds, which `make test` leaves to `make test-all`",
    "server: set for you on each case that runs on PostgreSQL or MySQL",
]


def pytest_configure(config):
    if not set(CHOSEN_KINDS) <= set(KINDS):
        raise pytest.UsageError(f"QUEUETY_TEST_DATABASES must name some of {','.join(KINDS)}")
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)
    # Where this is set, each process that a test starts would compile the whole package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # A script's background job ignores Ctrl-C, and so would every process that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Two for each core, since tests spend much of their time waiting for other processes."""
    return min(2 * (os.cpu_count() or 1), MOST_PROCESSES)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(config):
    """Start one server of each kind for all of xdist's processes, which inherit the variables."""
    servers = ExitStack()
    config.add_cleanup(servers.close)
    for kind, (server, variable) in SERVERS.items():
        if kind in CHOSEN_KINDS and not os.environ.get(variable) and server.available():
            os.environ[variable] = servers.enter_context(server(durable=False)).url


def pytest_generate_tests(metafunc):
    own = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    if "database_kind" in metafunc.fixturenames and not any("database_kind" in n for n in own):
        marker = metafunc.definition.get_closest_marker("databases")
        metafunc.parametrize("database_kind", marker.args if marker else KINDS)


@pytest.hookimpl(tryfirst=True)  # before `-m` reads the markers
def pytest_collection_modifyitems(config, items):
    chosen, others = [], []
    for item in items:
        kind = item.callspec.params.get("database_kind") if hasattr(item, "callspec") else None
        if kind in SERVERS:
            item.add_marker("server")
        (chosen if kind in (None, *CHOSEN_KINDS) else others).append(item)
    config.hook.pytest_deselected(items=others)
    items[:] = chosen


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


@pytest.fixture(scope="session")
def reused_database(server_url):
    """Gives this process's `ReusedDatabase` of a kind."""
    with ExitStack() as databases:
        yield cache(lambda kind: databases.enter_context(closing(ReusedDatabase(server_url(kind)))))


@pytest.fixture
def database_url(database_kind, server_url, reused_database, tmp_path, request, monkeypatch):
    """An empty database. On a server, a test that takes `app` finds the tables already made."""
    if database_kind == "sqlite":
        yield f"sqlite:///{tmp_path / 'queue.db'}"
        return
    if database_kind == "mysql":
        # PyMySQL would parse the system's whole bundle of certificates for each connection.
        monkeypatch.setenv("SSL_CERT_FILE", os.devnull)
    if "app" in request.fixturenames and not request.node.get_closest_marker("empty_database"):
        database = reused_database(database_kind).lend()
    else:
        database = scratch_database(server_url(database_kind))
    with database as url:
        yield url


@pytest.fixture
def pooler(database_url, unavailable):
    if not PgBouncer.available():
        unavailable("pgbouncer is not installed")
    with PgBouncer(database_url) as running:
        yield running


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
def _no_other_apps():
    """Other tests' modules have apps at their top level."""
    others = open_apps.copy()
    open_apps.clear()
    yield
    open_apps[:] = others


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
