"""From `MODULE[:ATTR]` to an app, and back."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from importlib import import_module
from pathlib import Path
from types import ModuleType

from msgspec.structs import replace

from queuety.app import Queuety
from queuety.config.urls import DatabaseUrl
from queuety.errors import ConfigurationError
from queuety.jobs.context import current_app, open_apps
from queuety.jobs.names import module_name


class AppHolder(ABC):
    """What `--app` may name in place of an app."""

    @abstractmethod
    def _load_app(self, url: str | None) -> Queuety:
        """`url` is that of the database that was named with it, if one was."""


def load_app(spec: str, database: str | None = None) -> Queuety:
    """Import an app. `database`, if given, replaces its own."""
    name, _, attribute = spec.strip().partition(":")
    if name.endswith(".py") or "/" in name:
        name = ".".join(Path(name.removesuffix(".py")).parts)
    module = _import(name)
    found = _named(module, attribute) if attribute else _only_app(module, database)
    app = found._load_app(database) if isinstance(found, AppHolder) else found
    app._core.registry.roots.add(name.partition(".")[0])
    if database:
        url = DatabaseUrl.parse("--database", database)
        app._core.reconfigure(replace(app._core.settings, database_url=url))
    return app


def locate(app: Queuety) -> str:
    """Where an executor can import `app` from."""
    places = [
        (name in ("__main__", "__mp_main__"), f"{module_name(name)}:{attribute}")
        for name, module in list(sys.modules.items())
        for attribute, value in list(getattr(module, "__dict__", {}).items())
        if value is app and getattr(module, "__file__", None) and module_name(name) != "__main__"
    ]
    if not places:
        raise ConfigurationError(
            "executors must be able to import the app: assign it at the top level of a module"
        )
    return min(places, key=lambda place: place[0])[1]


def _import(name: str) -> ModuleType:
    if not name or "" in name.split("."):
        raise ConfigurationError(f"--app must be MODULE or MODULE:ATTR, not {name!r}")
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise ConfigurationError(f"cannot import the app {name!r}: {error}") from error


def _named(module: ModuleType, attribute: str) -> Queuety | AppHolder:
    app = getattr(module, attribute, None)
    if not isinstance(app, Queuety | AppHolder):
        found = f"is a {type(app).__name__}" if hasattr(module, attribute) else "does not exist"
        raise ConfigurationError(f"{module.__name__}:{attribute} {found}; it must be a Queuety app")
    return app


def _only_app(module: ModuleType, database: str | None) -> Queuety | AppHolder:
    # By its type, since a lazy object would be loaded to tell its class.
    holders = {name: one for name, one in vars(module).items() if issubclass(type(one), AppHolder)}
    apps: dict[str, Queuety | AppHolder] = holders or {
        name: value for name, value in vars(module).items() if isinstance(value, Queuety)
    }
    if len(set(apps.values())) > 1 and "app" not in apps:
        raise ConfigurationError(
            f"{module.__name__} has several apps ({', '.join(apps)}): "
            f"choose one, as in {module.__name__}:{next(iter(apps))}"
        )
    if apps:
        return apps.get("app") or next(iter(apps.values()))
    if database and not open_apps:
        return Queuety(database)
    try:
        return current_app()
    except ConfigurationError:
        raise ConfigurationError(
            f"{module.__name__} has no Queuety app: create one there, or give --database"
        ) from None
