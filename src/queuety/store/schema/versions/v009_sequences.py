"""Jobs that run one at a time, in order."""

from sqlalchemy import BigInteger

from queuety.store.schema.steps import AddTable
from queuety.store.schema.tables.columns import Id, Key, index, key, required

STEPS = [
    AddTable(
        "sequence_members",
        key("job_id", Id),
        required("sequence_key", Key),
        required("place", BigInteger),
        required("rejoined", BigInteger),
        index("sequence_members_order", "sequence_key", "place", "rejoined", "job_id"),
    ),
    AddTable("sequence_heads", key("sequence_key", Key), required("job_id", BigInteger)),
]
