"""When jobs with `keep_for` are purged."""

from sqlalchemy import BigInteger

from queuety.store.schema.steps import AddTable
from queuety.store.schema.tables.columns import Time, index, key, required

STEPS = [
    AddTable(
        "purge_timers",
        key("job_id", BigInteger),
        required("due_at", Time),
        index("purge_timers_due", "due_at"),
    )
]
