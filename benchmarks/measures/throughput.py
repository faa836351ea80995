"""How fast no-op jobs go into a queue and come out of it."""

import time
from collections.abc import Callable, Iterable, Iterator

from benchmarks.contenders.base import Contender
from benchmarks.stamps import payloads
from benchmarks.stores import FAR
from benchmarks.tally import BenchmarkError, Tally
from benchmarks.trial import Sample, Trial

SINGLE_JOBS = 1_500
FAR_SINGLE_JOBS = 200
BATCH_JOBS = 20_000
WARM_UP_JOBS = 20


def drain(trial: Trial[Contender]) -> Iterator[Sample]:
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue:
            yield Sample("drain", fill_and_drain(queue, trial.drain_jobs))


def dispatch(trial: Trial[Contender]) -> Iterator[Sample]:
    jobs = trial.scaled(FAR_SINGLE_JOBS if trial.store.name in FAR else SINGLE_JOBS)
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue:
            yield Sample("single dispatch", write_rate(queue, queue.dispatch_each, jobs))


def batch(trial: Trial[Contender]) -> Iterator[Sample]:
    jobs = trial.scaled(BATCH_JOBS)
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue:
            yield Sample("batch", write_rate(queue, queue.dispatch_all, jobs))


def fill_and_drain(queue: Contender, jobs: int) -> float:
    queue.dispatch_all(payloads(jobs))
    return drain_rate(queue, jobs)


def drain_rate(queue: Contender, jobs: int, job_seconds: float = 0) -> float:
    """Start workers on jobs that are already written, and see every one of them run."""
    with Tally(jobs) as tally, queue.workers_for("throughput", tally) as workers:
        workers.wait_for_jobs()
        rate = tally.rate(job_seconds)
    queue.check_recorded()
    return rate


def expect_pending(queue: Contender, jobs: int) -> None:
    if (pending := queue.count_pending()) != jobs:
        raise BenchmarkError(f"{pending:,} jobs are pending, where {jobs:,} should be")


def write_rate(queue: Contender, write: Callable[[Iterable[str]], None], jobs: int) -> float:
    write(payloads(WARM_UP_JOBS))  # Connecting and preparing statements are left out.
    ready = list(payloads(jobs))
    start = time.perf_counter()
    write(ready)
    seconds = time.perf_counter() - start
    expect_pending(queue, WARM_UP_JOBS + jobs)
    return jobs / seconds
