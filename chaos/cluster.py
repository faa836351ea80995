"""A database, and the workers and producers that use it, each behind a proxy of its own."""

import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from unittest.mock import patch

import psutil

from chaos import jobs, log, sabotage
from harness.databases import scratch_database
from harness.processes import kill_family
from harness.proxy import Proxy
from harness.servers import MySQL, Postgres, Server
from harness.worker_process import ROOT
from queuety import Queuety

STALE_TIMEOUT = 3
SETTINGS = {
    "QUEUETY_MAX_ATTEMPTS": str(jobs.PLENTY_OF_TRIES),
    "QUEUETY_RETRY_BACKOFF": "0.05",
    "QUEUETY_STALE_TIMEOUT": str(STALE_TIMEOUT),
    "QUEUETY_KILL_GRACE": "1",
    "QUEUETY_SHUTDOWN_GRACE": "0.05",
    "QUEUETY_DATABASE_TIMEOUT": "5",
}
SERVERS: dict[str, type[Server]] = {"postgresql": Postgres, "mysql": MySQL}


@dataclass(eq=False)
class Node:
    """A worker or a producer, which is started again whenever a fault has ended it."""

    command: list[str]
    environment: dict[str, str]
    output: Path
    proxy: Proxy | None

    def start(self) -> None:
        with self.output.open("ab") as output:
            self.process = subprocess.Popen(
                [sys.executable, "-m", *self.command],
                env={**os.environ, **self.environment},
                cwd=ROOT,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def kill(self) -> None:
        if self.is_running:
            kill_family(self.process.pid)
            self.process.wait()


class Cluster(ExitStack):
    def __init__(self, database: str, folder: Path, broken_part: str = "") -> None:
        super().__init__()
        self.log = folder / "log"
        self.workers: list[Node] = []
        self.producers: list[Node] = []
        self.server = SERVERS[database]() if database in SERVERS else None
        self._folder = folder
        self._broken_part = broken_part

    def __enter__(self) -> Self:
        self.log.touch()
        self.enter_context(patch.dict(os.environ, {log.VARIABLE: str(self.log)}))
        self.url = f"sqlite:///{self._folder / 'queue.db'}"
        if self.server:
            self.url = self.enter_context(scratch_database(self.enter_context(self.server).url))
        self.app = self.enter_context(Queuety(self.url, max_attempts=jobs.PLENTY_OF_TRIES))
        return self

    def add_worker(self, *flags: str) -> Node:
        command = ["queuety", "work", "--app", "chaos.app", "--log-level", "warning", *flags]
        self.workers.append(self._start(command))
        return self.workers[-1]

    def add_producer(self, seed: int, rate: float) -> None:
        self.producers.append(self._start(["chaos.producer", str(seed), str(rate)]))

    def leftover_processes(self) -> list[str]:
        """Whatever still runs with our log in its environment, be it an orphan or a grandchild."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                is_ours = sabotage.VARIABLE in (environment := process.environ())
                if is_ours and environment.get(log.VARIABLE) == str(self.log):
                    found.append(f"{process.pid} {' '.join(process.cmdline())}")
        return found

    def _start(self, command: list[str]) -> Node:
        proxy = self.enter_context(Proxy(self.url)) if self.server else None
        environment = {
            **SETTINGS,
            "QUEUETY_DATABASE_URL": proxy.url if proxy else self.url,
            sabotage.VARIABLE: self._broken_part,
        }
        output = self._folder / f"{command[0]}-{len(self.workers) + len(self.producers)}.txt"
        node = Node(command, environment, output, proxy)
        node.start()
        self.callback(node.kill)
        return node
