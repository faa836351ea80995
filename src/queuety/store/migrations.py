"""The schema's version, and the steps from each version to the next."""

from __future__ import annotations

from collections.abc import Callable

from sqlalchemy import func, select
from sqlalchemy.schema import CreateIndex, CreateTable

from queuety.errors import SchemaError
from queuety.store.dialects.base import Dialect
from queuety.store.tables import metadata, schema
from queuety.store.transaction import Transaction


def _create_tables(dialect: Dialect) -> list[str]:
    statements = []
    for table in metadata.sorted_tables:
        statements.append(dialect.create_table(CreateTable(table, if_not_exists=True)))
        for index in sorted(table.indexes, key=lambda index: str(index.name)):
            statements.append(dialect.create_index(CreateIndex(index, if_not_exists=True)))
    return [*statements, *dialect.table_tuning()]


# MySQL commits each DDL statement by itself, so a step must be safe to run again from its start.
_STEPS: list[Callable[[Dialect], list[str]]] = [_create_tables]
VERSION = len(_STEPS)

_STORED_VERSION = select(func.max(schema.c.version))


def statements_since(dialect: Dialect, version: int) -> list[str]:
    statements = []
    for number, step in enumerate(_STEPS[version:], start=version + 1):
        statements += [*step(dialect), f"INSERT INTO {schema.name} (version) VALUES ({number})"]
    return [dialect.compiler.rename(statement.strip()) for statement in statements]


def stored_version(tx: Transaction) -> int:
    dialect = tx.store.dialect
    if not dialect.has_table(tx, dialect.compiler.rename(schema.name)):
        return 0
    version = int(tx.value(_STORED_VERSION) or 0)
    if version > VERSION:
        raise SchemaError(
            f"{tx.store.settings.database_url} has schema version {version}, which is newer than "
            f"version {VERSION} that this Queuety knows: upgrade Queuety"
        )
    return version


def is_due(tx: Transaction) -> bool:
    """Whether to migrate now. Raises if that is needed and not allowed."""
    version = stored_version(tx)
    if version < VERSION and not tx.store.settings.auto_migrate:
        raise SchemaError(
            f"{tx.store.settings.database_url} has schema version {version}, not {VERSION}, "
            "and auto_migrate is off: run `queuety migrate`"
        )
    return version < VERSION


def upgrade(tx: Transaction) -> int:
    dialect = tx.store.dialect
    with dialect.schema_lock(tx):
        version = stored_version(tx)
        for statement in statements_since(dialect, version):
            dialect.run_ddl(tx, statement)
    return version


def ensure_current(tx: Transaction) -> None:
    if is_due(tx):
        upgrade(tx)
