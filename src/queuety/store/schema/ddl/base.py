"""What a database must provide for migrations to run on it.

Names and statements carry the default prefix until they are sent.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace
from sqlalchemy import ClauseElement, Index, Table, TextClause
from sqlalchemy.schema import CreateIndex, CreateTable

from queuety.store.db.dialects import open_dialect
from queuety.store.db.dialects.base import Dialect
from queuety.store.db.transaction import Transaction

if TYPE_CHECKING:
    from queuety.store.db.database import Database

# Every dispatch queues behind a statement that waits for a table's lock, so this bounds the stall.
LOCK_TIMEOUT = 0.25
_LONGEST_BUILD = 86400.0


class TableBusy(Exception):
    """A lock did not come in time. Nothing was changed: let the others pass, and try again."""


class Ddl(ABC):
    # Queries of the catalog, which give a row if `:table` exists, or has `:name`.
    table_query: ClassVar[TextClause]
    column_query: ClassVar[TextClause]
    index_query: ClassVar[TextClause]

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.kind = dialect.settings.database_url.kind
        self.rename = dialect.compiler.rename

    def has_table(self, tx: Transaction, table: str) -> bool:
        return bool(tx.rows(self.table_query, table=self.rename(table)))

    def has_column(self, tx: Transaction, table: str, name: str) -> bool:
        return bool(tx.rows(self.column_query, table=self.rename(table), name=name))

    def has_index(self, tx: Transaction, index: Index) -> bool:
        assert index.table is not None
        table, name = self.rename(index.table.name), self.rename(str(index.name))
        return bool(tx.rows(self.index_query, table=table, name=name))

    def compile(self, element: ClauseElement) -> str:
        return str(element.compile(dialect=self.dialect.compiler.dialect)).strip()

    def with_table_options(self, statement: str) -> str:
        """Fill in the `{table_options}` of a CREATE TABLE, on a database that has any."""
        return statement

    def create_table(self, table: Table) -> str:
        return self.compile(CreateTable(table, if_not_exists=True))

    def add_column(self, table: str, definition: str) -> str:
        return f"ALTER TABLE {table} ADD COLUMN {definition}"

    def create_index(self, index: Index) -> str:
        return self.compile(CreateIndex(index, if_not_exists=True))

    def create_index_online(self, index: Index) -> list[str]:
        """Statements that let writers go on during the build, if the database can."""
        return [self.create_index(index)]

    def insert_if_absent(self, into: str) -> str:
        return f"INSERT INTO {into} ON CONFLICT DO NOTHING"

    def with_lock_timeout(self, statements: list[str]) -> list[str]:
        """For a script that somebody else runs."""
        return statements

    @contextmanager
    def schema_lock(self, tx: Transaction) -> Iterator[None]:
        """Keep other processes from changing the schema."""
        yield

    def run(self, tx: Transaction, statement: str) -> None:
        """Under the schema lock. Raises `TableBusy` sooner than stall the table's users."""
        tx.run_text(self.rename(statement))

    @abstractmethod
    def build_index(self, store: Database, index: Index) -> None:
        """Build it unless it exists, however long that takes.

        Raises `TableBusy` if the table is locked, and `Contention` if another process is building.
        """

    @contextmanager
    def unhurried(self, store: Database, *, begin: bool) -> Iterator[Transaction]:
        """A connection of its own, which `database_timeout` does not limit."""
        settings = replace(store.settings, database_timeout=_LONGEST_BUILD)
        with closing(open_dialect(settings)) as dialect, dialect.writing(begin=begin) as cursor:
            yield Transaction(store, cursor, dialect.compiler)
