"""What jobs emit."""

from sqlalchemy import BigInteger, Column, Integer, SmallInteger

from queuety.store.schema.steps import AddTable
from queuety.store.schema.tables.columns import Id, LongText, Name, index, key, required

STEPS = [
    AddTable(
        "streams",
        key("stream", Id),
        required("last_id", BigInteger),
        Column("ownerless", SmallInteger),
        index("streams_ownerless", "ownerless", sparse=True),
    ),
    AddTable(
        "stream_pages",
        key("stream", BigInteger),
        key("last_id", BigInteger),
        required("job_id", BigInteger),
        required("claim", BigInteger),
        required("attempt", Integer),
        required("upto", BigInteger),
        Column("step", Name),
        required("entries", LongText),
        index("stream_pages_job", "job_id", "last_id"),
    ),
]
