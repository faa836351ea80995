"""What a long report or a backup costs: while its snapshot is open, no dead row can be cleared."""

from collections.abc import Iterator
from contextlib import closing

from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import NoOp
from benchmarks.measures.throughput import drain_rate, fill_and_drain
from benchmarks.stamps import payloads
from benchmarks.trial import TIMES, Sample, Trial
from harness.databases import connect

PASSING_JOBS = 200_000
DEAD_JOBS = 50_000
SINGLE_TRY_JOBS = 1_500
OPEN_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1"


def old_snapshot(trial: Trial[Queuety]) -> Iterator[Sample]:
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue:
            with closing(connect(queue.url)) as report:
                report.execute(OPEN_SNAPSHOT)
                passing = fill_and_drain(queue, trial.scaled(PASSING_JOBS))
                yield Sample("drain of 200,000 under an old snapshot", passing)
                behind = fill_and_drain(queue, trial.drain_jobs)
                yield Sample("drain after those, snapshot still open", behind)
            _vacuum(queue.url)  # as autovacuum would within its minute
            yield Sample(
                "drain once the snapshot has closed", fill_and_drain(queue, trial.drain_jobs)
            )


def server_cpu(trial: Trial[Queuety]) -> Iterator[Sample]:
    """Jobs with `tries = 1` are claimed one or two at a time, so they pay most for a slow scan.

    The dead rows are those of plain jobs, which leave the same ones in far less time.
    """
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue, closing(connect(queue.url)) as report:
            usual = _server_cpu_for_single_tries(trial, queue)
            report.execute(OPEN_SNAPSHOT)
            for passed in (DEAD_JOBS, 2 * DEAD_JOBS):
                fill_and_drain(queue, trial.scaled(DEAD_JOBS))
                ratio = _server_cpu_for_single_tries(trial, queue) / usual
                yield Sample(f"server's CPU a job, {passed:,} jobs into a snapshot", ratio, TIMES)


def _server_cpu_for_single_tries(trial: Trial[Queuety], queue: Queuety) -> float:
    jobs = trial.scaled(SINGLE_TRY_JOBS)
    queue.app.batch(queue.app.pending(NoOp(text)).max_attempts(1) for text in payloads(jobs))
    before = trial.server_cpu_seconds()
    drain_rate(queue, jobs)
    return trial.server_cpu_seconds() - before


def _vacuum(url: str) -> None:
    with closing(connect(url)) as admin:
        admin.autocommit = True
        admin.execute("VACUUM")
