"""A migration that no release has, with every kind of step, for tests and benchmarks to run."""

from contextlib import AbstractContextManager
from unittest import mock

from sqlalchemy import Column

from queuety.store.schema import versions
from queuety.store.schema.steps import AddColumn, AddIndex, AddTable, RunSql
from queuety.store.schema.tables.columns import Name, index, required, serial

INDEX = "queuety_jobs_example"


def with_example_migration(name: str = "example") -> AbstractContextManager[object]:
    """Inside the block, this process behaves as the next release would. Blocks may nest."""
    table = f"{name}s"
    steps = [
        AddTable(table, serial(), required("name", Name), index(f"{table}_name", "name")),
        AddColumn("jobs", Column(name, Name)),
        RunSql(postgresql=f"ALTER TABLE queuety_{table} SET (fillfactor = 90)"),
        AddIndex("jobs", f"jobs_{name}", "handler", "created_at", "id"),
    ]
    released = versions.migrations()
    example = versions.Migration(released[-1].version + 1, name, steps)
    return mock.patch.object(versions, "migrations", lambda: [*released, example])
