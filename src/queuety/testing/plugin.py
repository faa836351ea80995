"""The pytest plugin. Every pytest run imports it, so it loads no database library."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack

import pytest

from queuety import Queuety
from queuety.app.loading import load_app
from queuety.jobs.context import open_apps
from queuety.testing import Clock, Fake, scratch_database


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("queuety_app", "Where the project's Queuety app is: MODULE[:ATTR].")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """pytest-django makes only the databases that it can see a test asking for."""
    if alias := next(filter(None, (_django_alias(config, app) for app in open_apps)), None):
        for item in items:
            is_ours = "queuety_app" in getattr(item, "fixturenames", ())
            if is_ours and not item.get_closest_marker("django_db"):
                item.add_marker(pytest.mark.django_db(databases={"default", alias}))


@pytest.fixture
def queuety_database_url(tmp_path_factory: pytest.TempPathFactory) -> str:
    """Where `queuety_app` points. Override it to test on a server, with an empty database."""
    return f"sqlite:///{tmp_path_factory.mktemp('queuety') / 'queuety.db'}"


@pytest.fixture
def queuety_app(
    request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch
) -> Iterator[Queuety]:
    """The project's app, on a database that lasts for this test."""
    with ExitStack() as stack:
        app = _project_app(request.config, stack)
        if _django_alias(request.config, app):
            request.getfixturevalue("db")
            stack.enter_context(Clock(app))
            yield stack.enter_context(app.activate())
        else:
            url = request.getfixturevalue("queuety_database_url")
            monkeypatch.setenv("QUEUETY_DATABASE_URL", str(url))  # for processes the test starts
            yield stack.enter_context(scratch_database(app, url))


@pytest.fixture
def queuety_clock(queuety_app: Queuety) -> Clock:
    """The clock of `queuety_app`."""
    return Clock(queuety_app)


@pytest.fixture
def queuety_fake(request: pytest.FixtureRequest) -> Iterator[Fake]:
    """`app.fake()` on the project's app, for the whole test."""
    with ExitStack() as stack:
        yield stack.enter_context(_project_app(request.config, stack).fake())


def _project_app(config: pytest.Config, stack: ExitStack) -> Queuety:
    if spec := config.getini("queuety_app") or os.environ.get("QUEUETY_APP", "").strip():
        return load_app(spec)
    if len(open_apps) > 1:
        pytest.fail(
            f"{len(open_apps)} Queuety apps are open: name one in pytest's configuration, "
            'as in queuety_app = "myproject.jobs:app"',
            pytrace=False,
        )
    if open_apps:
        return open_apps[0]
    stack.callback(_check_no_app_came_late)
    return stack.enter_context(Queuety())


def _check_no_app_came_late() -> None:
    if open_apps:
        pytest.fail(
            f"{open_apps[0]} was created during the test, too late for Queuety's fixtures to keep "
            "it from its own database: import it at the top of the module, or name it in pytest's "
            'configuration, as in queuety_app = "myproject.jobs:app"',
            pytrace=False,
        )


def _django_alias(config: pytest.Config, app: Queuety) -> str | None:
    """Which of pytest-django's databases holds the app's queue, if one does."""
    return getattr(app._core, "alias", None) if config.pluginmanager.has_plugin("django") else None
