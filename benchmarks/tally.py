"""The runner's view of the stamps that jobs leave."""

import tempfile
import time
from collections.abc import Callable
from typing import Self

import numpy as np

FILE_PREFIX = "queuety-stamps-"
POLL_SECONDS = 0.1
STALL_SECONDS = 60


class BenchmarkError(RuntimeError):
    """The work was not done as asked, so there is no figure to report."""


class Tally:
    def __init__(self, jobs: int) -> None:
        self.jobs = jobs

    def __enter__(self) -> Self:
        # Kept off the disk, where a stamp could wait for the database's fsync.
        self._file = tempfile.NamedTemporaryFile(prefix=FILE_PREFIX, dir="/dev/shm")
        self.path = self._file.name
        self.times = np.memmap(self.path, dtype=np.float64, mode="w+", shape=self.jobs)
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._file.close()

    @property
    def done(self) -> int:
        return int(np.count_nonzero(self.times))

    def clear(self) -> None:
        self.times[:] = 0

    def wait(self, check_workers: Callable[[], None], until: int | None = None) -> None:
        """Wait for every job to have run, or for `until` of them."""
        wanted = self.jobs if until is None else min(until, self.jobs)
        seen, progressed_at = 0, time.monotonic()
        while (done := self.done) < wanted:
            check_workers()
            if done > seen:
                seen, progressed_at = done, time.monotonic()
            elif time.monotonic() - progressed_at > STALL_SECONDS:
                raise BenchmarkError(f"only {done:,} of {wanted:,} jobs ran")
            time.sleep(POLL_SECONDS)

    def rate(self, job_seconds: float = 0, part: slice = slice(None)) -> float:
        """Jobs a second from the first job to the last, which leaves out the workers' start-up.

        A job stamps as it ends, so the first began `job_seconds` before its stamp. `part` picks
        some of the jobs, in the order they ran.
        """
        times = np.sort(self.times[self.times > 0])[part]
        return len(times) / float(times[-1] - times[0] + job_seconds)
