"""From Django's settings to ours."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlencode, urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from queuety.config.urls import DatabaseUrl

IN_MEMORY = DatabaseUrl("sqlite", "sqlite:///:memory:")

# Options that have no bearing on where a connection leads.
_NOT_IN_URL = {
    *("isolation_level", "pool", "server_side_binding"),
    *("context", "cursor_factory", "prepare_threshold"),
}
_FOR_MYSQL = ("unix_socket", "read_default_file", "read_default_group", "auth_plugin", "ssl_mode")
_OVERRIDES = {"db": "NAME", "database": "NAME", "host": "HOST", "port": "PORT", "user": "USER"}


@dataclass(frozen=True)
class Configuration:
    alias: str
    discover: Sequence[str]
    middleware: Sequence[object]
    settings: dict[str, Any]


def read_configuration() -> Configuration:
    given = getattr(settings, "QUEUETY", {})
    if not isinstance(given, Mapping):
        raise ImproperlyConfigured(f"QUEUETY must be a dict of settings, not {given!r}")
    values = {str(name).lower(): value for name, value in given.items()}
    if {"database", "database_url"} <= values.keys():
        raise ImproperlyConfigured("QUEUETY takes DATABASE or DATABASE_URL, not both")
    alias = values.pop("database", DEFAULT_DB_ALIAS)
    if alias not in list(connections):
        known = ", ".join(connections)
        raise ImproperlyConfigured(f"QUEUETY's DATABASE must be one of DATABASES: {known}")
    return Configuration(alias, _listed(values, "discover"), _listed(values, "middleware"), values)


def _listed(values: dict[str, Any], name: str) -> Sequence[Any]:
    found = values.pop(name, ())
    if not isinstance(found, list | tuple):
        raise ImproperlyConfigured(f"QUEUETY's {name.upper()} must be a list, not {found!r}")
    return found


def driver_options(database: Any) -> dict[str, Any]:
    """What Django's backend would give its driver now. Some make a new password each time."""
    options: dict[str, Any] = dict(database.get_connection_params())
    if role := database.settings_dict["OPTIONS"].get("assume_role"):
        options["assume_role"] = role
    return options


def url_of(database: Any) -> DatabaseUrl | None:
    """Where a Django connection leads, if a queue can live there.

    A server's URL is only shown and compared. Connections are made with `driver_options`.
    """
    match database.vendor:
        case "sqlite" if database.is_in_memory_db():
            return IN_MEMORY
        case "sqlite":
            text = _sqlite_path(database.settings_dict)
        case "postgresql":
            text = _postgresql_url(database.settings_dict)
        case "mysql":
            text = _mysql_url(database)
        case _:
            return None
    return DatabaseUrl.parse(f"DATABASES[{database.alias!r}]", text)


def _sqlite_path(given: dict[str, Any]) -> str:
    name = str(given["OPTIONS"].get("database", given["NAME"]) or "")
    if name.startswith("file:"):  # Django has SQLite read every name as a URI
        name = unquote(urlsplit(name).path)
    return name and str(Path(name).absolute())


def _postgresql_url(given: dict[str, Any]) -> str:
    options = {name: value for name, value in given["OPTIONS"].items() if name not in _NOT_IN_URL}
    if {"/", ","} & set(f"{given['HOST']}{given['PORT']}"):  # a socket's folder, or several hosts
        options |= {"host": given["HOST"], "port": given["PORT"]}
        given = {**given, "HOST": "", "PORT": ""}
    return _url("postgresql", given, options)


def _mysql_url(database: BaseDatabaseWrapper) -> str:
    given: dict[str, Any] = database.settings_dict
    own = given["OPTIONS"]
    options = {name: own.get(name) for name in _FOR_MYSQL}
    if isinstance(tls := own.get("ssl"), Mapping):
        options |= {f"ssl_{name}": value for name, value in tls.items()}
    overrides = {_OVERRIDES[name]: value for name, value in own.items() if name in _OVERRIDES}
    given = {**given, **overrides}
    if given["HOST"].startswith("/"):
        options["unix_socket"], given = given["HOST"], {**given, "HOST": ""}
    is_mysqlclient = database.Database.__name__ == "MySQLdb"
    return _url("mysql+mysqldb" if is_mysqlclient else "mysql", given, options)


def _url(scheme: str, given: dict[str, Any], options: dict[str, Any]) -> str:
    user, password, name = (
        quote(given[key] or "", safe="") for key in ("USER", "PASSWORD", "NAME")
    )
    login = f"{user}:{password}@" if password else f"{user}@" if user else ""
    host = given["HOST"] or ""
    address = (f"[{host}]" if ":" in host else host) + (
        f":{given['PORT']}" if given["PORT"] else ""
    )
    said = {key: value for key, value in options.items() if value not in (None, "")}
    query = f"?{urlencode(said, quote_via=quote)}" if said else ""
    return f"{scheme}://{login}{address}/{name}{query}"
