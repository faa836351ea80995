"""Several `queuety work` commands, of one executor each, competing for one database."""

from collections.abc import Iterator

from benchmarks.contenders.queuety import Queuety
from benchmarks.stamps import payloads
from benchmarks.tally import Tally
from benchmarks.trial import Sample, Trial

COUNTS = (1, 2, 4, 8)


def supervisors(trial: Trial[Queuety]) -> Iterator[Sample]:
    for count in COUNTS:
        with (
            trial.empty_queue() as queue,
            Tally(trial.drain_jobs) as tally,
            queue.workers(tally, workers=1, supervisors=count) as workers,
        ):
            for _ in range(trial.repeats):
                # All are up before the jobs appear, or the first to start would take the lot.
                workers.wait_until_quiet()
                tally.clear()
                queue.dispatch_all(payloads(tally.jobs))
                workers.wait_for_jobs()
                yield Sample(f"drain, supervisors = {count}", tally.rate())
