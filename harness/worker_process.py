"""A real `queuety work`, in a process group of its own."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

from harness.processes import family_of, kill_family
from harness.waiting import wait_until

ROOT = Path(__file__).parent.parent


class WorkerProcess:
    def __init__(self, arguments: Sequence[str], environment: Mapping[str, str], log: Path) -> None:
        self._log = log
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "queuety", "work", *arguments],
                env={**os.environ, **environment},
                cwd=ROOT,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self.pid = self._process.pid

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def wait_for_log(self, text: str) -> None:
        wait_until(lambda: text in self.log)

    def family(self) -> list[psutil.Process]:
        """The supervisor, then its executors and their children."""
        return family_of(self.pid)

    def signal(self, number: int) -> None:
        """Signal the supervisor alone."""
        self._process.send_signal(number)

    def wait(self, timeout: float = 90) -> int:
        return self._process.wait(timeout)

    def stop(self) -> int:
        self.signal(signal.SIGTERM)
        return self.wait()

    def kill(self) -> None:
        """SIGKILL the whole worker."""
        if self.is_running:
            kill_family(self.pid)
            self._process.wait()
