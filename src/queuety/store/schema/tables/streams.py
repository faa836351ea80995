"""The tables behind streams."""

from sqlalchemy import BigInteger, Column, Integer, SmallInteger

from queuety.store.schema.tables.columns import Id, LongText, Name, index, key, required, table

# Writers lock this row to number their items, so ids follow the order of commits.
streams = table(
    "streams",
    key("stream", Id),  # see jobs/streams.py
    required("last_id", BigInteger),
    Column("ownerless", SmallInteger),  # its job or run is gone, and it is still to be deleted
    index("streams_ownerless", "ownerless", sparse=True),
)

# Items that one attempt wrote at once. Their ids are consecutive, and end at `last_id`.
pages = table(
    "stream_pages",
    key("stream", BigInteger),
    key("last_id", BigInteger),
    required("job_id", BigInteger),
    required("claim", BigInteger),
    required("attempt", Integer),
    required("upto", BigInteger),  # how many items the attempt had emitted, with these
    Column("step", Name),
    required("entries", LongText),  # a line of JSON for each
    index("stream_pages_job", "job_id", "last_id"),
)
