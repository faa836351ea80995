"""Worker processes: starting them, watching what they use, and ending them."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import Self

import psutil

from benchmarks import ROOT, stamps
from benchmarks.tally import FILE_PREFIX, STALL_SECONDS, BenchmarkError, Tally
from harness.processes import family_of, kill_all

QUIET_PERCENT = 15


@dataclass
class Workers:
    commands: Sequence[Sequence[str]]
    tally: Tally
    environment: Mapping[str, str] = field(default_factory=dict)
    shutdown_seconds: float = 0

    def __enter__(self) -> Self:
        self._log = tempfile.TemporaryFile("a+", errors="replace")
        self._processes = [
            subprocess.Popen(
                command,
                cwd=ROOT,
                env={**os.environ, **self.environment, stamps.PATH_VARIABLE: self.tally.path},
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
            )
            for command in self.commands
        ]
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        family = self._family()
        try:
            self._ask_to_stop()
        finally:
            kill_all(family)
            for process in self._processes:
                process.wait()
        with self._log as log:
            if isinstance(error, BenchmarkError):
                log.seek(0)
                error.add_note(f"The workers' output ends:\n{log.read()[-3000:]}")

    def wait_for_jobs(self, until: int | None = None, at_most_seconds: float = inf) -> None:
        self.tally.wait(self._check_alive, until, at_most_seconds)

    def wait_until_quiet(self) -> None:
        """Wait for start-up, or the work in hand, to end."""
        deadline = time.monotonic() + STALL_SECONDS
        while self.cpu_percent(over_seconds=0.3) > QUIET_PERCENT and time.monotonic() < deadline:
            self._check_alive()

    def cpu_percent(self, over_seconds: float) -> float:
        """The share of one core that all the processes use together."""
        before = self._cpu_seconds()
        time.sleep(over_seconds)
        self._check_alive()
        return 100 * (self._cpu_seconds() - before) / over_seconds

    def megabytes(self) -> float:
        """The resident memory of all the processes together, less the benchmark's own stamps."""
        regions = (region for process in self._family() for region in process.memory_maps())
        return sum(region.rss for region in regions if FILE_PREFIX not in region.path) / 1e6

    def _family(self) -> list[psutil.Process]:
        running = (process for process in self._processes if process.poll() is None)
        return [member for process in running for member in family_of(process.pid)]

    def _cpu_seconds(self) -> float:
        total = 0.0
        for process in self._family():
            # Linux's clock_getcpuclockid(). psutil counts 10 ms ticks, too coarse to show 1%.
            with suppress(OSError):
                total += time.clock_gettime(~process.pid << 3 | 2)
        return total

    def _check_alive(self) -> None:
        for process in self._processes:
            if process.poll() is not None:
                raise BenchmarkError(f"a worker exited with status {process.returncode}")

    def _ask_to_stop(self) -> None:
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(self.shutdown_seconds)
