"""The histories of durable functions' runs."""

from sqlalchemy import BigInteger, Integer

from queuety.store.schema.steps import AddTable
from queuety.store.schema.tables.columns import LongText, index, required, serial

STEPS = [
    AddTable(
        "workflow_histories",
        serial(),
        required("run_id", BigInteger),
        required("upto", Integer),
        required("entries", LongText),
        index("workflow_histories_run", "run_id", "upto"),
    )
]
