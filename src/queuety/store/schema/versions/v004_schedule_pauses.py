"""When a schedule was paused."""

from sqlalchemy import Column

from queuety.store.schema.steps import AddColumn
from queuety.store.schema.tables.columns import Time

STEPS = [AddColumn("schedules", Column("paused_at", Time))]
