"""The runner's view of the stamps that jobs leave."""

import mmap
import sys
import tempfile
import time
from collections.abc import Callable
from math import inf
from typing import Self

FILE_PREFIX = "queuety-stamps-"
POLL_SECONDS = 0.1
STALL_SECONDS = 60
STAMP_BYTES = 8
EXPONENT_BYTE = 7 if sys.byteorder == "little" else 0  # It is zero only in an empty slot.


class BenchmarkError(RuntimeError):
    """The work was not done as asked, so there is no figure to report."""


class Tally:
    def __init__(self, jobs: int) -> None:
        self.jobs = jobs

    def __enter__(self) -> Self:
        # Kept off the disk, where a stamp could wait for the database's fsync.
        self._file = tempfile.NamedTemporaryFile(prefix=FILE_PREFIX, dir="/dev/shm")
        self.path = self._file.name
        self._file.truncate(self.jobs * STAMP_BYTES)
        self._bytes = mmap.mmap(self._file.fileno(), 0)
        self.times = memoryview(self._bytes).cast("d")
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._file.close()

    @property
    def done(self) -> int:
        return self.jobs - self._bytes[EXPONENT_BYTE::STAMP_BYTES].count(0)

    def clear(self) -> None:
        self._bytes[:] = bytes(len(self._bytes))

    def wait(
        self, check_workers: Callable[[], None], until: int | None, at_most_seconds: float
    ) -> None:
        """Wait for every job to have run, or `until` of them, or for so long after the first."""
        wanted = self.jobs if until is None else min(until, self.jobs)
        seen, progressed_at, stop_at = 0, time.monotonic(), inf
        while (done := self.done) < wanted and time.monotonic() < stop_at:
            check_workers()
            if done > seen:
                seen, progressed_at = done, time.monotonic()
                stop_at = min(stop_at, progressed_at + at_most_seconds)
            elif time.monotonic() - progressed_at > STALL_SECONDS:
                raise BenchmarkError(f"only {done:,} of {wanted:,} jobs ran")
            time.sleep(POLL_SECONDS)

    def rate(self, job_seconds: float = 0, part: slice = slice(None)) -> float:
        """Jobs a second from the first job to the last, which leaves out the workers' start-up.

        A job stamps as it ends, so the first began `job_seconds` before its stamp. `part` picks
        some of the jobs, in the order they ran.
        """
        times = sorted(filter(None, self.times))[part]
        return len(times) / (times[-1] - times[0] + job_seconds)
