"""The schema. Tables are declared under the default prefix, and renamed when SQL is compiled."""

from queuety.store.tables import orchestration
from queuety.store.tables.columns import metadata
from queuety.store.tables.core import (
    controls,
    edges,
    errors,
    gates,
    jobs,
    permits,
    schema,
    unique_keys,
    workers,
)
from queuety.store.tables.rollups import rollups

__all__ = [
    "controls",
    "edges",
    "errors",
    "gates",
    "jobs",
    "metadata",
    "orchestration",
    "permits",
    "rollups",
    "schema",
    "unique_keys",
    "workers",
]
