"""The tables behind schedules, tracked batches and workflows."""

from sqlalchemy import BigInteger, Column, Integer, SmallInteger

from queuety.store.schema.tables.columns import (
    Key,
    LongText,
    Name,
    Time,
    index,
    key,
    required,
    serial,
    table,
)

schedules = table(
    "schedules",
    key("name", Name),
    required("timing", LongText),
    required("counted_from", Time),  # every tick up to this moment has been dealt with
    Column("declared_until", Time),  # renewed by the workers that declare it; null if not in code
    Column("last_run_at", Time),
    Column("last_job_id", BigInteger),
    required("job", LongText),
    Column("paused_at", Time),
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
    Column("options", LongText),  # its queue and priority, for members that are added later
    index("batches_settled", "settled_at", sparse=True),
    reuse_ids=False,
)

# Members that a batch's tally does not count yet. They are noted here, so that whoever adds them
# need not keep the batch locked while workers want it.
batch_additions = table(
    "batch_additions",
    serial(),
    required("batch_id", BigInteger),
    required("members", Integer),
    index("batch_additions_batch", "batch_id"),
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
    Column("unheard", SmallInteger),  # written in a caller's transaction; not yet applied
    required("data", LongText),
    index("workflow_signals_run", "run_id", "name", "id"),
    index("workflow_signals_unheard", "unheard", sparse=True),
)

# The keys that a run's signals have used, and the waits that they have answered by id.
signal_keys = table(
    "workflow_signal_keys",
    key("digest", Name),
    required("run_id", BigInteger),
    required("token", BigInteger),  # random, so that a writer can tell whether the row is its own
    index("workflow_signal_keys_run", "run_id"),
)

# An index of the tags in a run's plan, each as "name=value".
run_tags = table(
    "workflow_tags",
    serial(),
    required("run_id", BigInteger),
    required("tag", Key),
    index("workflow_tags_tag", "tag", "run_id"),
    index("workflow_tags_run", "run_id"),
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

# The history of a durable function's run, but for its latest entries, which are in the run's row.
histories = table(
    "workflow_histories",
    serial(),
    required("run_id", BigInteger),
    required("upto", Integer),  # the history's length, with this page
    required("entries", LongText),
    index("workflow_histories_run", "run_id", "upto"),
)

# Jobs of one owner that are still to be cancelled, being too many or locked at the time.
bulk_cancels = table(
    "recalls",
    serial(),
    required("owner", Name),
    required("above", BigInteger),
    required("upto", BigInteger),
    Column("reach", SmallInteger, nullable=False, key="scope"),
    required("note", LongText),
)
