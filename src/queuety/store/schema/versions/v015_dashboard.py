"""The workers that were taken for dead, and the forms that the dashboard has acted on."""

from sqlalchemy import BigInteger, Column, Integer

from queuety.store.schema.steps import AddTable
from queuety.store.schema.tables.columns import Key, LongText, Name, Time, key, required

STEPS = [
    AddTable(
        "lost_workers",
        key("id", BigInteger),
        required("host", Key),
        required("pid", Integer),
        required("seen_at", Time),
    ),
    AddTable(
        "form_receipts",
        key("digest", Name),
        required("sender", BigInteger),
        required("sent_at", Time),
        Column("outcome", LongText),
    ),
]
