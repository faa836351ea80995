"""How soon an idle worker starts a new job, and what its watchfulness costs."""

import random
import statistics
import time
from collections.abc import Iterator

from benchmarks.contenders.base import Contender
from benchmarks.stamps import payloads
from benchmarks.tally import Tally
from benchmarks.trial import MILLISECONDS, PERCENT_OF_A_CORE, Sample, Trial
from benchmarks.workers import Workers

JOBS = 20
# Uneven, so that the jobs cannot fall into step with a worker that polls.
PAUSE_SECONDS = (0.05, 0.15)
IDLE_SECONDS = 3  # one whole round of a worker's heartbeat and upkeep


def pickup(trial: Trial[Contender]) -> Iterator[Sample]:
    """Timed from just before the dispatch call to the job's start."""
    with (
        trial.empty_queue() as queue,
        Tally(JOBS) as tally,
        queue.workers_for("latency", tally) as workers,
    ):
        queue.dispatch_each(payloads(JOBS))
        workers.wait_for_jobs()
        for repeat in range(trial.repeats):
            tally.clear()
            sent_at = _trickle(queue, random.Random(repeat))
            workers.wait_for_jobs()
            waits = [start - sent for start, sent in zip(tally.times, sent_at, strict=True)]
            yield Sample("pickup", 1000 * statistics.median(waits), MILLISECONDS)
            yield Sample("idle CPU", idle_cpu(workers), PERCENT_OF_A_CORE)


def idle_cpu(workers: Workers) -> float:
    workers.wait_until_quiet()
    return workers.cpu_percent(over_seconds=IDLE_SECONDS)


def _trickle(queue: Contender, pauses: random.Random) -> list[float]:
    sent_at = []
    for payload in payloads(JOBS):
        time.sleep(pauses.uniform(*PAUSE_SECONDS))
        sent_at.append(time.monotonic())
        queue.dispatch_each([payload])
    return sent_at
