"""The record of later migrations, and the release that each worker runs."""

from sqlalchemy import Column

from queuety.store.schema.steps import AddColumn, AddTable
from queuety.store.schema.tables.columns import Name, key

STEPS = [
    AddTable("migrations", key("name", Name), key("phase", Name)),
    AddColumn("workers", Column("release", Name)),
]
