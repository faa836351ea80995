"""How each database changes its schema without making other sessions wait."""

from queuety.store.db.dialects.base import Dialect
from queuety.store.schema.ddl.base import Ddl, TableBusy
from queuety.store.schema.ddl.mysql import MySQLDdl
from queuety.store.schema.ddl.postgresql import PostgreSQLDdl
from queuety.store.schema.ddl.sqlite import SQLiteDdl

__all__ = ["Ddl", "TableBusy", "ddl_for"]

_CLASSES: dict[str, type[Ddl]] = {
    "sqlite": SQLiteDdl,
    "postgresql": PostgreSQLDdl,
    "mysql": MySQLDdl,
}


def ddl_for(dialect: Dialect) -> Ddl:
    return _CLASSES[dialect.settings.database_url.kind](dialect)
