"""How full a worker keeps its slots with jobs that sleep 10 ms, when each needs the database."""

from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.contenders.base import Contender, Goal
from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_sleepers import (
    DigestLockedNap,
    LockedNap,
    RateLimitedNap,
    SingleTryNap,
)
from benchmarks.stamps import NAP_SECONDS, payloads
from benchmarks.tally import Tally
from benchmarks.trial import PERCENT, Sample, Trial

SLOTS = 16  # two processes of eight
IDEAL_RATE = SLOTS / NAP_SECONDS
SECONDS = 3  # A slow contender is stopped after this long, and judged on what it has run.


def plain(trial: Trial[Contender]) -> Iterator[Sample]:
    return _shares(trial, "plain", lambda queue, texts: queue.dispatch_naps(texts))


def groups(trial: Trial[Contender]) -> Iterator[Sample]:
    def fill(queue: Contender, texts: Iterator[str]) -> None:
        queue.dispatch_naps_in_groups(texts)

    return _shares(trial, "in 50 groups of limit 4", fill, goal="groups")


def lock(trial: Trial[Queuety]) -> Iterator[Sample]:
    return _shares(trial, "WithoutOverlapping", _batch_of(LockedNap))


def asked_lock(trial: Trial[Queuety]) -> Iterator[Sample]:
    return _shares(trial, "a lock that is not offered", _batch_of(DigestLockedNap))


def rate_limit(trial: Trial[Queuety]) -> Iterator[Sample]:
    return _shares(trial, "RateLimited", _batch_of(RateLimitedNap))


def single_try(trial: Trial[Queuety]) -> Iterator[Sample]:
    return _shares(trial, "tries = 1", _batch_of(SingleTryNap))


def _batch_of(job_class: type) -> Callable[[Queuety, Iterator[str]], object]:
    return lambda queue, texts: queue.app.batch(map(job_class, texts))


def _shares(
    trial: Trial[Any], kind: str, fill: Callable[[Any, Iterator[str]], object], goal: Goal = "naps"
) -> Iterator[Sample]:
    jobs = trial.scaled(round(IDEAL_RATE * SECONDS))
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue, Tally(jobs) as tally:
            fill(queue, payloads(jobs))
            with queue.workers_for(goal, tally) as workers:
                workers.wait_for_jobs(at_most_seconds=SECONDS)
                share = 100 * tally.rate(NAP_SECONDS) / IDEAL_RATE
            queue.check_recorded()
        yield Sample(f"10 ms sleeps, {kind}, share of ideal", share, PERCENT)
