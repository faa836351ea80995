"""Speed beside the jobs that have finished. They are written with SQL, which is far quicker."""

from collections.abc import Iterator
from contextlib import closing

from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import Bystander
from benchmarks.measures.throughput import SINGLE_JOBS, drain_rate, fill_and_drain, write_rate
from benchmarks.stamps import payloads
from benchmarks.trial import PERCENT, Sample, Trial
from harness.databases import connect, run_sql

JOBS = "queuety_jobs"
READY, PROCESSING, COMPLETED = 0, 4, 5  # as stored
COPIED = (
    "state, queue, sort_key, tier, handler, attempts, max_attempts, size, created_at, "
    "available_at, started_at, finished_at, payload"
)
MOST_AT_ONCE = 250_000


def just_completed(trial: Trial[Queuety]) -> Iterator[Sample]:
    """A million rows pass through the states, and no vacuum clears what they leave behind."""
    with trial.empty_queue() as usual, trial.empty_queue() as used:
        fill_with_dead_rows(used, trial.scaled(1_000_000))
        for _ in range(trial.repeats):
            without, beside = (fill_and_drain(each, trial.drain_jobs) for each in (usual, used))
            figure = "drain beside a million just completed, share of usual"
            yield Sample(figure, 100 * beside / without, PERCENT)


def ten_million(trial: Trial[Queuety]) -> Iterator[Sample]:
    with trial.empty_queue() as large:
        fill_with_completed(large, trial.scaled(10_000_000))
        yield from against_an_empty_table(trial, large)


def against_an_empty_table(trial: Trial[Queuety], large: Queuety) -> Iterator[Sample]:
    jobs = trial.scaled(SINGLE_JOBS)
    for _ in range(trial.repeats):
        with trial.empty_queue() as empty:
            drains = [fill_and_drain(each, trial.drain_jobs) for each in (empty, large)]
            writes = [write_rate(each, each.dispatch_each, jobs) for each in (empty, large)]
        drain_rate(large, jobs)
        for name, (few, many) in (("drain", drains), ("dispatch", writes)):
            yield Sample(
                f"{name} beside 10 million rows, share of usual", 100 * many / few, PERCENT
            )


def fill_with_dead_rows(queue: Queuety, rows: int) -> None:
    run_sql(queue.url, f"ALTER TABLE {JOBS} SET (autovacuum_enabled = off)")
    queue.app.dispatch(Bystander(next(payloads(1))))
    _multiply(queue, rows)
    for change in (f"state = {PROCESSING}", f"state = {COMPLETED}, sort_key = created_at"):
        run_sql(queue.url, f"UPDATE {JOBS} SET {change}, attempts = 1, finished_at = created_at")
    # A worker's scans would have marked the dead entries in the index as they passed.
    scan = f"SELECT id FROM {JOBS} WHERE state IN ({READY}, {PROCESSING}) ORDER BY state, queue"
    run_sql(queue.url, "SET enable_seqscan = off", "SET enable_bitmapscan = off", scan)
    run_sql(queue.url, "CHECKPOINT")


def fill_with_completed(queue: Queuety, rows: int) -> None:
    queue.app.dispatch(Bystander(next(payloads(1))))
    queue.app.flush()
    _multiply(queue, rows)
    if queue.url.startswith("postgresql"):  # Rows so many are old, and have been vacuumed.
        with closing(connect(queue.url)) as admin:
            admin.autocommit = True
            admin.execute("VACUUM ANALYZE")
            admin.execute("CHECKPOINT")


def _multiply(queue: Queuety, rows: int) -> None:
    """Copy the table's one row until there are that many."""
    written = 1
    while step := min(written, rows - written, MOST_AT_ONCE):
        copies = f"SELECT {COPIED} FROM {JOBS} ORDER BY id LIMIT {step}"
        run_sql(queue.url, f"INSERT INTO {JOBS} ({COPIED}) {copies}")
        written += step
