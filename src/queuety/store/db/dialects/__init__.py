"""What differs between databases, one file each."""

from importlib import import_module

from queuety.config.settings import Settings
from queuety.store.db.dialects.base import Dialect

_CLASSES = {"sqlite": "SQLite", "postgresql": "PostgreSQL", "mysql": "MySQL"}


def open_dialect(settings: Settings) -> Dialect:
    kind = settings.database_url.kind
    dialect: Dialect = getattr(import_module(f"{__name__}.{kind}"), _CLASSES[kind])(settings)
    return dialect
