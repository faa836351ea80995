"""Adding members to a batch that is under way."""

from sqlalchemy import BigInteger, Column, Integer

from queuety.store.schema.steps import AddColumn, AddTable
from queuety.store.schema.tables.columns import LongText, index, required, serial

STEPS = [
    AddColumn("batches", Column("options", LongText)),
    AddTable(
        "batch_additions",
        serial(),
        required("batch_id", BigInteger),
        required("members", Integer),
        index("batch_additions_batch", "batch_id"),
    ),
]
