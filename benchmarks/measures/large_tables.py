"""Speed beside a million other rows. Each table is built once, and the drain repeated beside it."""

from collections.abc import Iterator
from datetime import timedelta

from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import Bystander
from benchmarks.measures import memory
from benchmarks.measures.throughput import expect_pending, fill_and_drain
from benchmarks.stamps import payloads
from benchmarks.tally import Tally
from benchmarks.trial import Sample, Trial

ROWS = 1_000_000
DAY = timedelta(days=1)


def delayed(trial: Trial[Queuety]) -> Iterator[Sample]:
    rows = trial.scaled(ROWS)
    with trial.empty_queue() as queue:
        queue.app.batch(queue.app.pending(Bystander(text)).delay(DAY) for text in payloads(rows))
        yield from _drains_beside(trial, queue, "delayed", still_pending=rows)


def waiting(trial: Trial[Queuety]) -> Iterator[Sample]:
    rows = trial.scaled(ROWS)
    with trial.empty_queue() as queue:
        parent = queue.app.dispatch(Bystander("parent"), delay=DAY)
        queue.app.batch(queue.app.pending(Bystander(text)).after(parent) for text in payloads(rows))
        yield from _drains_beside(trial, queue, "waiting", still_pending=1 + rows)


def backlog_to_completed(trial: Trial[Queuety]) -> Iterator[Sample]:
    """One table serves four measures, as its jobs are written, begun, finished and left behind."""
    step = trial.drain_jobs
    head = trial.repeats * step  # Extra, so that the backlog is still whole when they have run.
    with trial.empty_queue() as queue, Tally(head + trial.scaled(ROWS)) as tally:
        yield memory.of_batch(queue, tally.jobs)

        with queue.workers_for("throughput", tally) as workers:
            workers.wait_for_jobs(until=head)
        for start in range(0, head, step):
            rate = tally.rate(part=slice(start, start + step))
            yield Sample("drain from a backlog of a million", rate)

        yield from memory.of_worker(queue, tally)
        yield from _drains_beside(trial, queue, "completed", still_pending=0)


def _drains_beside(
    trial: Trial[Queuety], queue: Queuety, kind: str, still_pending: int
) -> Iterator[Sample]:
    for _ in range(trial.repeats):
        yield Sample(f"drain beside a million {kind}", fill_and_drain(queue, trial.drain_jobs))
    expect_pending(queue, still_pending)
