"""The tables as queries see them. `versions/` creates them, and a test compares the two.

They are declared under the default prefix, and renamed when SQL is compiled.
"""

from queuety.store.schema.tables import orchestration, streams
from queuety.store.schema.tables.columns import metadata
from queuety.store.schema.tables.core import (
    controls,
    edges,
    errors,
    expiry_timers,
    form_receipts,
    gates,
    job_tags,
    jobs,
    lost_workers,
    migrations,
    permits,
    purge_timers,
    schema,
    sequence_heads,
    sequence_members,
    turns,
    unique_keys,
    workers,
)
from queuety.store.schema.tables.rollups import rollups

__all__ = [
    "controls",
    "edges",
    "errors",
    "expiry_timers",
    "form_receipts",
    "gates",
    "job_tags",
    "jobs",
    "lost_workers",
    "metadata",
    "migrations",
    "orchestration",
    "permits",
    "purge_timers",
    "rollups",
    "schema",
    "sequence_heads",
    "sequence_members",
    "streams",
    "turns",
    "unique_keys",
    "workers",
]
