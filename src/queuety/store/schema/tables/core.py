"""The tables behind jobs, limits and workers."""

from sqlalchemy import BigInteger, Column, Integer, SmallInteger

from queuety.store.schema.tables.columns import (
    Id,
    Key,
    LongText,
    Name,
    Time,
    index,
    key,
    moments,
    required,
    serial,
    table,
    whole_numbers,
)

# Which code may run on this database. Migrations that only add leave it at 1.
schema = table("schema", key("version", Integer))

migrations = table("migrations", key("name", Name), key("phase", Name))

jobs = table(
    "jobs",
    serial(),
    required("state", SmallInteger),
    required("queue", Name),
    required("sort_key", Time),  # the job's place among those in its state; see states.py
    required("tier", SmallInteger),  # priority reversed: MariaDB 10.6 has no descending index
    required("handler", Name),
    required("attempts", Integer, "0"),
    required("max_attempts", Integer),
    required("watched", SmallInteger, "0"),  # has dependants, or has been asked to stop
    required("size", Integer),
    required("created_at", Time),
    required("available_at", Time),
    Column("started_at", Time),
    Column("finished_at", Time),
    Column("claim", BigInteger),  # the fence: an outcome counts only if it quotes this
    Column("worker_id", BigInteger),
    Column("held_by", Key),
    Column("owner", Name),
    Column("tag", Key, key="branch_token"),
    Column("policy", LongText),
    Column("note", LongText),
    Column("progress", LongText),
    Column("result", LongText),
    required("payload", LongText),
    *whole_numbers("state", "tier", "attempts", "max_attempts"),
    *moments("created_at", "available_at", "started_at", "finished_at"),
    # The one index that a plain job pays for. It serves claims, timers, counts and purging.
    index("jobs_line", "state", "queue", "sort_key", "id"),
    index("jobs_held", "held_by", "queue", "tier", "id", sparse=True),
    index("jobs_owned", "owner", "id", sparse=True),
    index("jobs_held_lanes", "held_by", "queue", "sort_key", "id", sparse=True),
    reuse_ids=False,
)

errors = table(
    "errors",
    serial(),
    required("job_id", BigInteger),
    required("attempt", Integer),
    required("at", Time),
    required("type", Name),
    Column("hook", Key),
    required("message", LongText),
    required("traceback", LongText),
    index("errors_job", "job_id"),
)

edges = table(
    "edges",
    serial(),
    required("parent_id", BigInteger),
    required("child_id", BigInteger),
    required("met", SmallInteger),
    Column("unlinked", SmallInteger),  # written in a caller's transaction; not yet linked
    index("edges_parent", "parent_id"),
    index("edges_child", "child_id", "met"),
    index("edges_unlinked", "unlinked", sparse=True),
)

unique_keys = table(
    "unique_keys",
    key("digest", Name),
    required("job_id", BigInteger),
    index("unique_keys_job", "job_id"),
)

# An index of the tags in `jobs.policy`, each as "name=value".
job_tags = table("job_tags", key("tag", Key), key("job_id", BigInteger), has_rowid=False)

sequence_members = table(
    "sequence_members",
    key("job_id", Id),
    required("sequence_key", Key),
    required("place", BigInteger),  # its id; for a retried job, the place of the one before it
    required("rejoined", BigInteger),  # orders the retried jobs behind that one
    index("sequence_members_order", "sequence_key", "place", "rejoined", "job_id"),
)

sequence_heads = table("sequence_heads", key("sequence_key", Key), required("job_id", BigInteger))

# Not a column of `jobs`, where on MySQL every job would pay for its index.
expiry_timers = table(
    "expiry_timers",
    key("job_id", BigInteger),
    required("due_at", Time),
    index("expiry_timers_due", "due_at"),
)

gates = table(
    "gates",
    key("gate", Key),
    required("used", BigInteger),  # the weight of its permits
    Column("capacity", BigInteger),  # the limit last asked for, for display
    Column("scout", BigInteger, key="head"),  # the first job of a wait group
    required("wake_at", Time),
    Column("turns", LongText),  # whose turn it is, among the fair keys that wait here
    index("gates_wake", "wake_at"),
)

# The same among each queue's ready jobs, as a worker last saw it.
turns = table("turns", key("queue", Name), required("cursors", LongText))

permits = table(
    "permits",
    serial(),
    required("gate", Key),
    Column("job_id", BigInteger),  # null once only time can end the permit
    required("weight", Integer),
    required("linger", Time),
    required("expires_at", Time),
    index("permits_gate", "gate", "expires_at"),
    index("permits_job", "job_id", sparse=True),
)

purge_timers = table(
    "purge_timers",
    key("job_id", BigInteger),
    required("due_at", Time),
    index("purge_timers_due", "due_at"),
)

# Operators' controls: pauses, holds, budgets, and requests to stop a running job.
controls = table("controls", key("kind", Name), key("name", Key), required("value", BigInteger))

workers = table(
    "workers",
    key("id", BigInteger),
    required("host", Key),
    required("pid", Integer),
    required("queues", LongText),
    required("processes", Integer),
    required("concurrency", Integer),
    required("started_at", Time),
    required("seen_at", Time),
    required("expires_at", Time),
    Column("release", Name),  # null for 0.1.0, which did not record it
    Column("overdue_at", Time),  # when another worker found it expired; void once it is seen again
    Column("queue_order", Name),  # null for 0.1.0, whose order is strict
)

lost_workers = table(
    "lost_workers",
    key("id", BigInteger),
    required("host", Key),
    required("pid", Integer),
    required("seen_at", Time),
)

form_receipts = table(
    "form_receipts",
    key("digest", Name),
    required("sender", BigInteger),
    required("sent_at", Time),
    Column("outcome", LongText),
)
