"""Column types that mean the same on every database."""

from typing import Any

from sqlalchemy import BigInteger, Column, Double, Index, Integer, MetaData, String, Table, Text
from sqlalchemy.dialects.mysql import LONGTEXT
from sqlalchemy.schema import CheckConstraint, SchemaItem

from queuety.support.checks import MAX_NAME_LENGTH

DEFAULT_PREFIX = "queuety_"

metadata = MetaData()

Id = BigInteger().with_variant(Integer(), "sqlite")  # only INTEGER makes SQLite's rowid
Name = String(MAX_NAME_LENGTH)
Key = String(255)
LongText = Text().with_variant(LONGTEXT(), "mysql")
Time: Double[float] = Double()  # seconds since the epoch, by the database's clock


def table(name: str, *items: SchemaItem, reuse_ids: bool = True, has_rowid: bool = True) -> Table:
    """Without a rowid, SQLite keeps the rows in their primary key's index, and writes them once."""
    return Table(
        DEFAULT_PREFIX + name,
        metadata,
        *items,
        sqlite_autoincrement=not reuse_ids,
        sqlite_with_rowid=has_rowid,
    )


def required(name: str, kind: Any, default: str | None = None) -> Column[Any]:
    return Column(name, kind, nullable=False, server_default=default)


def key(name: str, kind: Any) -> Column[Any]:
    """Part of a primary key whose values we choose."""
    return Column(name, kind, primary_key=True, autoincrement=False)


def serial() -> Column[int]:
    return Column("id", Id, primary_key=True)


def index(name: str, *columns: str, sparse: bool = False) -> Index:
    """A sparse index leaves out rows whose first column is null, where the database can."""
    where = Column(columns[0], Text).is_not(None) if sparse else None
    return Index(DEFAULT_PREFIX + name, *columns, sqlite_where=where, postgresql_where=where)


# SQLite lets any column hold anything, and its STRICT tables are newer than 3.35. Text sorts above
# every number there, so a comparison refuses it, at less cost than typeof().


def whole_numbers(*columns: str) -> list[CheckConstraint]:
    return [_on_sqlite(f"{name} = CAST({name} AS INTEGER)") for name in columns]


def moments(*columns: str) -> list[CheckConstraint]:
    """Within the years 1 to 9999, as a `datetime` is."""
    return [_on_sqlite(f"{name} BETWEEN -62135596800 AND 253402300799") for name in columns]


def _on_sqlite(condition: str) -> CheckConstraint:
    return CheckConstraint(condition).ddl_if(dialect="sqlite")
