"""When pending jobs expire."""

from sqlalchemy import BigInteger

from queuety.store.schema.steps import AddTable
from queuety.store.schema.tables.columns import Time, index, key, required

STEPS = [
    AddTable(
        "expiry_timers",
        key("job_id", BigInteger),
        required("due_at", Time),
        index("expiry_timers_due", "due_at"),
    )
]
