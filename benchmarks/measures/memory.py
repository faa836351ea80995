"""Whether memory stays flat while a great many jobs are written and run."""

import multiprocessing
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.contenders.queuety import Queuety
from benchmarks.contenders.queuety_jobs import NoOp
from benchmarks.stamps import payloads
from benchmarks.tally import Tally
from benchmarks.trial import MEGABYTES, Sample

READINGS = 10


def of_worker(queue: Queuety, tally: Tally) -> Iterator[Sample]:
    """Run the rest of the tally's jobs with one executor, reading its memory at each tenth."""
    milestones = [
        tally.jobs - left * (tally.jobs - tally.done) // READINGS for left in range(READINGS)
    ]
    readings = []
    with queue.workers(tally, workers=1) as workers:
        for milestone in reversed(milestones):
            workers.wait_for_jobs(until=milestone)
            readings.append(workers.megabytes())
    yield Sample("worker memory", max(readings), MEGABYTES)
    yield Sample("worker memory growth", max(readings) - readings[0], MEGABYTES)


def of_batch(queue: Queuety, jobs: int) -> Sample:
    """Write the jobs from a new process, whose peak is not one left over from another measure."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as process:
        growth = process.submit(_batch_growth, queue.url, jobs).result()
    return Sample("batch memory growth, less the ids", growth / 1e6, MEGABYTES)


def _batch_growth(url: str, jobs: int) -> int:
    with closing(Queuety(url)) as queue:
        queue.install()  # Loads the driver, which is no part of the batch.
        before = _peak_bytes()
        ids = queue.app.batch(map(NoOp, payloads(jobs)))
        growth = _peak_bytes() - before
    return max(0, growth - sys.getsizeof(ids) - sum(map(sys.getsizeof, ids)))


def _peak_bytes() -> int:
    # Not getrusage(), whose peak starts at that of the parent process.
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes) * 1024
