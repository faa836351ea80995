"""What limits cost the jobs that do not use them."""

from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import Blocking, Bystander
from benchmarks.measures.latency import idle_cpu
from benchmarks.measures.throughput import expect_pending, fill_and_drain
from benchmarks.stamps import payloads
from benchmarks.tally import Tally
from benchmarks.trial import PERCENT, PERCENT_OF_A_CORE, Sample, Trial

HELD_JOBS = 100_000
GROUP = "full"
HOUR = 3600


def full_group(trial: Trial[Queuety]) -> Iterator[Sample]:
    held = trial.scaled(HELD_JOBS)
    with trial.empty_queue() as queue, _group_filled(queue):
        queue.app.batch(
            queue.app.pending(Bystander(text)).concurrency_group(GROUP, limit=1)
            for text in payloads(held)
        )
        yield from _beside_held_jobs(trial, queue, held, "a full group")


def full_window(trial: Trial[Queuety]) -> Iterator[Sample]:
    held = trial.scaled(HELD_JOBS)
    with trial.empty_queue() as queue:
        _fill_window(queue, held)
        yield from _beside_held_jobs(trial, queue, held, "a full window")


def cost_to_unlimited_jobs(trial: Trial[Queuety]) -> Iterator[Sample]:
    """Limits cannot be switched off, so this compares a queue that has one in use with one that
    has never seen any. The two drains run back to back, because the margin is narrow.
    """
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue:
            without = fill_and_drain(queue, trial.drain_jobs)
        with trial.empty_queue() as queue:
            _fill_window(queue, held=1)
            beside = fill_and_drain(queue, trial.drain_jobs)
        yield Sample("drain with a limit in use, share of usual", 100 * beside / without, PERCENT)


def _beside_held_jobs(
    trial: Trial[Queuety], queue: Queuety, held: int, cause: str
) -> Iterator[Sample]:
    for _ in range(trial.repeats):
        queue.dispatch_all(payloads(trial.drain_jobs))
        with Tally(trial.drain_jobs) as tally, queue.workers_for("throughput", tally) as workers:
            workers.wait_for_jobs()
            yield Sample(f"drain beside {cause}", tally.rate())
            yield Sample(f"idle CPU beside {cause}", idle_cpu(workers), PERCENT_OF_A_CORE)
    expect_pending(queue, held)


def _fill_window(queue: Queuety, held: int) -> None:
    """The first job takes the window's one start, and the rest wait for an hour."""
    queue.app.batch(
        queue.app.pending(Bystander(text)).rate_limit(1, HOUR) for text in payloads(1 + held)
    )


@contextmanager
def _group_filled(queue: Queuety) -> Iterator[None]:
    """The group's one place is taken on a worker of its own, so that the timed ones stay free."""
    blocker = queue.app.dispatch(
        Blocking(next(payloads(1))),
        queue="blocker",
        timeout=HOUR,
        concurrency_group=GROUP,
        concurrency_limit=1,
    )
    with Tally(1) as tally, queue.workers(tally, workers=1, queue="blocker") as workers:
        workers.wait_for_jobs()
        yield
        blocker.cancel()
