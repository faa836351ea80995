"""How soon the items of many jobs reach their readers, who are all in one other process."""

import asyncio
import statistics
import time
from collections.abc import Iterator

from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_emitting_job import ITEMS_A_SECOND, Emitting
from benchmarks.stamps import payloads
from benchmarks.tally import BenchmarkError, Tally
from benchmarks.trial import MILLISECONDS, Sample, Trial
from queuety import JobHandle

JOBS = 100
ITEMS = 5 * ITEMS_A_SECOND


def delay(trial: Trial[Queuety]) -> Iterator[Sample]:
    """From just before `emit` to the reader's loop, for every item after the readers begin."""
    jobs = trial.scaled(JOBS)
    for _ in range(trial.repeats):
        with trial.empty_queue() as queue, Tally(jobs) as tally:
            handles = [queue.app.dispatch(Emitting(text, ITEMS)) for text in payloads(jobs)]
            with queue.workers(tally, workers=1, concurrency=jobs) as workers:
                workers.wait_for_jobs()
                delays = asyncio.run(_read_all(handles))
        percentiles = statistics.quantiles(delays, n=100)
        yield Sample("stream delay, median", percentiles[49], MILLISECONDS)
        yield Sample("stream delay, 99th percentile", percentiles[98], MILLISECONDS)


async def _read_all(handles: list[JobHandle]) -> list[float]:
    began = time.monotonic()

    async def read(handle: JobHandle) -> list[float]:
        times = [(item.data["at"], time.monotonic()) async for item in handle.astream(timeout=60)]
        if len(times) != ITEMS:
            raise BenchmarkError(f"job {handle.id} emitted {ITEMS} items, and {len(times)} came")
        return [1000 * (came - sent) for sent, came in times if sent >= began]

    return [each for delays in await asyncio.gather(*map(read, handles)) for each in delays]
