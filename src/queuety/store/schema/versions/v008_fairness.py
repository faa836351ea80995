"""Turns among fair keys, and among a worker's queues."""

from sqlalchemy import Column

from queuety.store.schema.steps import AddColumn, AddIndex, AddTable
from queuety.store.schema.tables.columns import LongText, Name, key, required

STEPS = [
    AddTable("turns", key("queue", Name), required("cursors", LongText)),
    AddColumn("gates", Column("turns", LongText)),
    AddColumn("workers", Column("queue_order", Name)),
    AddIndex("jobs", "jobs_held_lanes", "held_by", "queue", "sort_key", "id", sparse=True),
]
