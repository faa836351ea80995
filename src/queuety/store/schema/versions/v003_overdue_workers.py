"""When a worker was found overdue, so that short-lived workers can recover its jobs."""

from sqlalchemy import Column

from queuety.store.schema.steps import AddColumn
from queuety.store.schema.tables.columns import Time

STEPS = [AddColumn("workers", Column("overdue_at", Time))]
