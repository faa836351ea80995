"""The Queuety app that Celery's calls go to: Django's, or else whichever a job would go to."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal

from queuety import ConfigurationError, Queuety
from queuety.jobs.context import current_app, open_apps

_INTEGRATION = "queuety.integrations.django"


def queue(database: str | None = None) -> Queuety:
    """`database` is one that the command line named."""
    if uses_django():
        _django_app()
    if database and not open_apps:
        return Queuety(database)
    try:
        return current_app()
    except ConfigurationError:
        if open_apps:
            raise
        raise ConfigurationError(
            "tasks need a database, and this is not a Django project: set QUEUETY_DATABASE_URL"
        ) from None


def uses_django() -> bool:
    settings = getattr(sys.modules.get("django.conf"), "settings", None)
    return bool(os.environ.get("DJANGO_SETTINGS_MODULE") or (settings and settings.configured))


def follow_django() -> None:
    """Do what the integration does at start-up, for a project that has not installed it."""
    if not uses_django():
        return
    from django.apps import apps
    from django.db.models.signals import class_prepared, post_migrate

    post_migrate.connect(_after_migrate)
    # The app must see the settings before a test runner renames the database in them.
    if apps.loading:
        _django_app()
    else:
        class_prepared.connect(_django_app)


def installed_apps() -> dict[str, str]:
    """Each app's package, by its entry in `INSTALLED_APPS`. Empty until Django has read them."""
    if not uses_django() or not (apps := import_module("django.apps").apps).apps_ready:
        return {}
    settings = import_module("django.conf").settings
    packages = [config.name for config in apps.get_app_configs()]
    return dict(zip(settings.INSTALLED_APPS, packages, strict=False))


def time_zone() -> str | None:
    return import_module("django.conf").settings.TIME_ZONE if uses_django() else None


def is_in_transaction(app: Queuety) -> bool:
    """Whether a dispatch made here would wait for Django's commit."""
    return _alias_in_transaction(app) is not None


def after_transaction(app: Queuety, change: Callable[[], object]) -> None:
    """Until it commits, its tasks cannot be found, and on SQLite it holds the only write lock."""
    if alias := _alias_in_transaction(app):
        import_module("django.db.transaction").on_commit(change, using=alias)
    else:
        change()


def connection(app: Queuety) -> Literal[False] | None:
    """In a transaction that it cannot join, a task is sent at once, as it is by Celery."""
    return False if hasattr(app._core, "alias") and not _open_alias(app) else None


def _open_alias(app: Queuety) -> str | None:
    """Which of Django's databases holds the queue, if that is in a transaction here."""
    if not (alias := getattr(app._core, "alias", None)):  # only Django's app has one
        return None
    database = import_module("django.db").connections[alias]
    return alias if import_module(f"{_INTEGRATION}.connections").in_transaction(database) else None


def _alias_in_transaction(app: Queuety) -> str | None:
    core: Any = app._core
    alias = _open_alias(app)
    return alias if alias and not core.shared_connection() else None  # as in a TestCase


def on_commit(send: Callable[[], object]) -> None:
    if uses_django():
        import_module("django.db.transaction").on_commit(send)
    else:
        send()


def _django_app(**_: Any) -> Queuety:
    app: Queuety = import_module(_INTEGRATION).app
    return app


def _after_migrate(sender: Any, **details: Any) -> None:
    apps = sender.apps
    first = next(config for config in apps.get_app_configs() if config.models_module)
    if sender is first and not apps.is_installed(_INTEGRATION):
        import_module(f"{_INTEGRATION}.apps").after_migrate(**details)
