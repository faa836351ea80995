"""The tables behind jobs, limits and workers."""

from sqlalchemy import BigInteger, Column, Integer, SmallInteger

from queuety.store.tables.columns import (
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

schema = table("schema", key("version", Integer))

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
    Column("tag", Key),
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
    Column("unlinked", SmallInteger),  # written in a caller's transaction; the parent is unaware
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

gates = table(
    "gates",
    key("gate", Key),
    required("used", BigInteger),  # the weight of its permits
    Column("capacity", BigInteger),  # the limit last asked for, for display
    Column("scout", BigInteger),  # the job that a party waits behind; see parties.py
    required("wake_at", Time),
    index("gates_wake", "wake_at"),
)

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

# What people have told the workers: pauses, budgets, and requests to stop a running job.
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
)
