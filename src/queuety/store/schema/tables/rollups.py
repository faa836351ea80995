"""The table behind charts and metrics."""

from sqlalchemy import BigInteger

from queuety.store.schema.tables.columns import LongText, Name, Time, key, required, table

rollups = table(
    "rollups",
    key("minute", BigInteger),  # since the epoch
    key("source", BigInteger),  # one worker or flush, the only writer of its rows
    key("queue", Name),
    key("handler", Name),
    required("completed", BigInteger),
    required("failed", BigInteger),
    required("seconds", Time),
    required("slowest", Time),
    required("waited", Time),
    required("durations", LongText),
)
