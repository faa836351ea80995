"""What a worker pays for having many queues, or many schedules."""

import time
from collections.abc import Iterator

from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import Bystander, NoOp
from benchmarks.stamps import SCHEDULES, payloads
from benchmarks.tally import BenchmarkError, Tally
from benchmarks.trial import PERCENT_OF_A_CORE, Sample, Trial
from benchmarks.workers import Workers
from harness.databases import run_sql

QUEUES = 500
DAY = 86400
IDLE_SECONDS = 3
SINGLE_JOBS = 10
DRAIN_JOBS = 10_000
SCHEDULED_APP = "benchmarks.contenders.queuety_scheduled_app"
SCHEDULE_SECONDS = 12


def many_queues(trial: Trial[Queuety]) -> Iterator[Sample]:
    """`--queue '*'`, where every queue holds a delayed job, so that none can be forgotten."""
    names = [f"tenant-{number}" for number in range(QUEUES)]
    jobs = trial.scaled(DRAIN_JOBS)
    with trial.empty_queue() as queue, Tally(jobs) as tally:
        app = queue.app
        app.batch(app.pending(Bystander(name)).on_queue(name).delay(DAY) for name in names)
        with queue.workers(tally, workers=1, queue="*") as workers:
            for _ in range(trial.repeats):
                tally.clear()
                app.batch(
                    app.pending(NoOp(text)).on_queue(names[int(text) % QUEUES])
                    for text in payloads(jobs)
                )
                workers.wait_for_jobs(at_most_seconds=10)
                yield Sample("drain over 500 queues", tally.rate())
                workers.wait_for_jobs()
                yield from _idle(trial, workers)
                if trial.store.kind == "mysql":
                    yield _statements_a_job(trial, queue, workers, names)


def schedules(trial: Trial[Queuety]) -> Iterator[Sample]:
    with (
        trial.empty_queue() as queue,
        Tally(SCHEDULES) as tally,
        queue.workers(tally, workers=1, app=SCHEDULED_APP) as workers,
    ):
        workers.wait_for_jobs(until=1)
        for _ in range(trial.repeats):
            tally.clear()
            before = trial.server_cpu_seconds()
            used = workers.cpu_percent(over_seconds=SCHEDULE_SECONDS)
            server = 100 * (trial.server_cpu_seconds() - before) / SCHEDULE_SECONDS
            if tally.done < SCHEDULES / 2:
                raise BenchmarkError(f"only {tally.done} of {SCHEDULES} schedules fired")
            yield Sample("CPU with 500 schedules", used, PERCENT_OF_A_CORE)
            if trial.store.server_pid:
                yield Sample("server's CPU with 500 schedules", server, PERCENT_OF_A_CORE)


def _idle(trial: Trial[Queuety], workers: Workers) -> Iterator[Sample]:
    time.sleep(1.5)  # Polling slows down within this time.
    counts = trial.store.kind == "mysql"
    sent, before = _statements(trial) if counts else 0, trial.server_cpu_seconds()
    used = workers.cpu_percent(over_seconds=IDLE_SECONDS)
    yield Sample("idle CPU over 500 queues", used, PERCENT_OF_A_CORE)
    if trial.store.server_pid:
        server = 100 * (trial.server_cpu_seconds() - before) / IDLE_SECONDS
        yield Sample("server's idle CPU over 500 queues", server, PERCENT_OF_A_CORE)
    if counts:
        rate = (_statements(trial) - sent) / IDLE_SECONDS
        yield Sample("idle statements over 500 queues", rate, "a second")


def _statements_a_job(
    trial: Trial[Queuety], queue: Queuety, workers: Workers, names: list[str]
) -> Sample:
    """Jobs come one at a time, and the count includes the polls between them."""
    workers.tally.clear()
    sent = _statements(trial)
    for done, text in enumerate(payloads(SINGLE_JOBS), start=1):
        queue.app.dispatch(NoOp(text), queue=names[-done])
        workers.wait_for_jobs(until=done)
    count = (_statements(trial) - sent) / SINGLE_JOBS
    return Sample("statements over 500 queues", count, "a job")


def _statements(trial: Trial[Queuety]) -> int:
    """Of the three databases, only MariaDB keeps this count without an extension."""
    return int(run_sql(trial.store.server_url, "SHOW GLOBAL STATUS LIKE 'Questions'")[0][1])
