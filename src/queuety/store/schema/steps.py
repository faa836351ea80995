"""What a migration is made of. Each step only adds, and can tell whether it has been done.

Tables and indexes are named without the prefix, as in `tables/`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from sqlalchemy import Column, Index, MetaData, Table, Text
from sqlalchemy.schema import CreateColumn, SchemaItem

from queuety.store.schema.tables.columns import DEFAULT_PREFIX, index

if TYPE_CHECKING:
    from queuety.store.db.transaction import Transaction
    from queuety.store.schema.ddl import Ddl


class Step(ABC):
    @abstractmethod
    def statements(self, ddl: Ddl) -> list[str]: ...

    def exists(self, ddl: Ddl, tx: Transaction) -> bool | None:
        """Whether the database has what the step adds. None if its catalog cannot say."""
        return None


class AddTable(Step):
    """A new table and its indexes, with the arguments of `tables.columns.table`."""

    def __init__(
        self, name: str, *items: SchemaItem, reuse_ids: bool = True, has_rowid: bool = True
    ) -> None:
        self._table = Table(
            DEFAULT_PREFIX + name,
            MetaData(),
            *items,
            sqlite_autoincrement=not reuse_ids,
            sqlite_with_rowid=has_rowid,
        )
        self._indexes = sorted(self._table.indexes, key=lambda each: str(each.name))

    def statements(self, ddl: Ddl) -> list[str]:
        return [ddl.create_table(self._table), *map(ddl.create_index, self._indexes)]

    def exists(self, ddl: Ddl, tx: Transaction) -> bool:
        return ddl.has_table(tx, self._table.name) and all(
            ddl.has_index(tx, each) for each in self._indexes
        )


class AddColumn(Step):
    """A column that older code can leave out of its inserts, and that rewrites no row."""

    def __init__(self, table: str, column: Column[Any]) -> None:
        if not column.nullable and column.server_default is None:
            raise ValueError(f"{table}.{column.name} must be nullable or have a constant default")
        self._table = Table(DEFAULT_PREFIX + table, MetaData(), column)
        self._column = column

    def statements(self, ddl: Ddl) -> list[str]:
        return [ddl.add_column(self._table.name, ddl.compile(CreateColumn(self._column)))]

    def exists(self, ddl: Ddl, tx: Transaction) -> bool:
        return ddl.has_column(tx, self._table.name, self._column.name)


class AddIndex(Step):
    """An index on a table that exists, with the arguments of `tables.columns.index`.

    If the table has rows it is built later, online. So queries must work without it.
    """

    def __init__(self, table: str, name: str, *columns: str, sparse: bool = False) -> None:
        self.index: Index = index(name, *columns, sparse=sparse)
        self.table = Table(
            DEFAULT_PREFIX + table,
            MetaData(),
            *(Column(each, Text) for each in columns),
            self.index,
        )

    def statements(self, ddl: Ddl) -> list[str]:
        return [ddl.create_index(self.index)]

    def exists(self, ddl: Ddl, tx: Transaction) -> bool:
        return ddl.has_index(tx, self.index)


class RunSql(Step):
    """A statement for some kinds of database, such as a table's setting.

    It must be quick on a large table, and safe to run twice. It names tables with `queuety_`.
    """

    def __init__(self, *, sqlite: str = "", postgresql: str = "", mysql: str = "") -> None:
        self._by_kind = {"sqlite": sqlite, "postgresql": postgresql, "mysql": mysql}

    def statements(self, ddl: Ddl) -> list[str]:
        return [statement] if (statement := self._by_kind[ddl.kind]) else []
