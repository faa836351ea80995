"""The tables behind schedules, tracked batches and workflows."""

from sqlalchemy import BigInteger, Column, Integer, SmallInteger

from queuety.store.tables.columns import LongText, Name, Time, index, key, required, serial, table

schedules = table(
    "schedules",
    key("name", Name),
    required("timing", LongText),
    required("counted_from", Time),  # every tick up to this moment has been dealt with
    Column("declared_until", Time),  # renewed by the workers that declare it; null if not in code
    Column("last_run_at", Time),
    Column("last_job_id", BigInteger),
    required("job", LongText),
)

batches = table(
    "batches",
    serial(),
    Column("name", Name),
    required("allows_failures", SmallInteger),
    required("created_at", Time),
    Column("finished_at", Time),
    Column("settled_at", Time),  # nothing more can happen to it; retention counts from here
    required("tally", LongText),
    required("callbacks", LongText),
    index("batches_settled", "settled_at", sparse=True),
    reuse_ids=False,
)

runs = table(
    "workflow_runs",
    serial(),
    required("name", Name),
    required("status", Name),
    Column("parent_id", BigInteger),
    Column("root_id", BigInteger),  # its first ancestor, whose row is the lock of the whole family
    Column("key_digest", Name),
    required("created_at", Time),
    Column("finished_at", Time),
    Column("settled_at", Time),
    Column("due_at", Time),  # when a delay, a timeout or its deadline comes
    required("state_bytes", Integer),
    required("progress", LongText),
    required("plan", LongText),
    Column("state", LongText),
    index("workflow_runs_status", "status", "id"),
    index("workflow_runs_parent", "parent_id", "id", sparse=True),
    index("workflow_runs_due", "due_at", sparse=True),
    index("workflow_runs_settled", "settled_at", sparse=True),
    reuse_ids=False,
)

# Kept apart, because a run's row is rewritten whenever some of its jobs end.
large_states = table("workflow_states", key("run_id", BigInteger), required("state", LongText))

run_keys = table("workflow_keys", key("digest", Name), required("run_id", BigInteger))

# What the branches of a step have returned, until the step joins. A row holds many at once.
outputs = table(
    "workflow_outputs",
    serial(),
    required("run_id", BigInteger),
    required("entries", LongText),
    index("workflow_outputs_run", "run_id"),
)

# The steps that a run would have to compensate, as a stack, each with what it returned.
undos = table(
    "workflow_undos",
    serial(),
    required("run_id", BigInteger),
    required("step_number", Integer),
    required("output", LongText),
    index("workflow_undos_run", "run_id", "id"),
)

signals = table(
    "workflow_signals",
    serial(),
    required("run_id", BigInteger),
    required("name", Name),
    Column("unheard", SmallInteger),  # written in a caller's transaction; the run is unaware
    required("data", LongText),
    index("workflow_signals_run", "run_id", "name", "id"),
    index("workflow_signals_unheard", "unheard", sparse=True),
)

events = table(
    "workflow_events",
    serial(),
    required("run_id", BigInteger),
    required("at", Time),
    required("type", Name),
    Column("step", Name),
    Column("job_id", BigInteger),
    Column("detail", LongText),
    index("workflow_events_run", "run_id", "id"),
)

# Jobs of one owner that are still to be cancelled, being too many or locked at the time.
recalls = table(
    "recalls",
    serial(),
    required("owner", Name),
    required("above", BigInteger),
    required("upto", BigInteger),
    required("reach", SmallInteger),
    required("note", LongText),
)
