"""The schema. Tables are declared under the default prefix, and renamed when SQL is compiled."""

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

__all__ = [
    "controls",
    "edges",
    "errors",
    "gates",
    "jobs",
    "metadata",
    "permits",
    "schema",
    "unique_keys",
    "workers",
]
