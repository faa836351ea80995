"""Delivering a signal once for each key, and answering a wait once."""

from sqlalchemy import BigInteger

from queuety.store.schema.steps import AddTable
from queuety.store.schema.tables.columns import Name, index, key, required

STEPS = [
    AddTable(
        "workflow_signal_keys",
        key("digest", Name),
        required("run_id", BigInteger),
        required("token", BigInteger),
        index("workflow_signal_keys_run", "run_id"),
    )
]
