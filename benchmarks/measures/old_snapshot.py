"""What a long report or a backup costs: while its snapshot is open, no dead row can be cleared."""

from collections.abc import Iterator
from contextlib import closing

from benchmarks.contenders.queuety import Queuety
from benchmarks.measures.throughput import fill_and_drain
from benchmarks.trial import Sample, Trial
from harness.databases import connect

PASSING_JOBS = 200_000


def old_snapshot(trial: Trial[Queuety]) -> Iterator[Sample]:
    if trial.database != "postgresql":
        return
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue:
            with closing(connect(queue.url)) as report:
                report.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
                passing = fill_and_drain(queue, trial.scaled(PASSING_JOBS))
                yield Sample("drain of 200,000 under an old snapshot", passing)
                behind = fill_and_drain(queue, trial.drain_jobs)
                yield Sample("drain after those, snapshot still open", behind)
            _vacuum(queue.url)  # as autovacuum would within its minute
            yield Sample(
                "drain once the snapshot has closed", fill_and_drain(queue, trial.drain_jobs)
            )


def _vacuum(url: str) -> None:
    with closing(connect(url)) as admin:
        admin.autocommit = True
        admin.execute("VACUUM")
