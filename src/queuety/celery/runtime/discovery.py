"""Importing the modules that `autodiscover_tasks` names."""

from __future__ import annotations

from importlib import import_module

from queuety.celery.runtime import database


def import_related(package: str, related_name: str | None) -> None:
    """`package` may be an entry of `INSTALLED_APPS`, and so the path of an `AppConfig`."""
    package = database.installed_apps().get(package, package)
    import_module(package)
    if related_name:
        name = f"{package}.{related_name}"
        try:
            import_module(name)
        except ModuleNotFoundError as error:
            if error.name != name:
                raise
