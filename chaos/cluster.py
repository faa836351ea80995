"""A database, and the workers and producers that use it, each behind a proxy of its own."""

import itertools
import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self
from unittest.mock import patch

import psutil

from benchmarks import far
from benchmarks.sources import FIRST_RELEASE_COMMIT, checked_out
from chaos import jobs, log, sabotage
from chaos.jobs import STALE_TIMEOUT
from harness.processes import kill_family
from harness.proxy import Proxy
from harness.servers import MySQL, Postgres, PostgresPair, Server
from harness.worker_process import ROOT
from queuety import Queuety

SETTINGS = {
    "QUEUETY_MAX_ATTEMPTS": str(jobs.PLENTY_OF_TRIES),
    "QUEUETY_RETRY_BACKOFF": "0.05",
    "QUEUETY_STALE_TIMEOUT": str(STALE_TIMEOUT),
    "QUEUETY_KILL_GRACE": "1",
    "QUEUETY_SHUTDOWN_GRACE": "0.05",
    "QUEUETY_DATABASE_TIMEOUT": "5",
}
SERVERS: dict[str, type[Server]] = {"postgresql": Postgres, "mysql": MySQL}
FAR_SERVERS = {"postgresql": far.FarPostgres, "mysql": far.FarMySQL}


class Conditions(NamedTuple):
    """What a run may have besides the usual faults, in any combination."""

    far: bool = False
    failover: bool = False
    upgrade: bool = False


USUAL = Conditions()


@dataclass(eq=False)
class Node:
    """A worker or a producer, which is started again whenever a fault has ended it."""

    command: list[str]
    environment: dict[str, str]
    output: Path
    proxy: Proxy | None
    old_source: Path | None = None  # to run 0.1.0 instead of the working tree
    old_pids: list[int] = field(default_factory=list)

    def start(self) -> None:
        release = {"PYTHONPATH": str(self.old_source)} if self.old_source else {}
        with self.output.open("ab") as output:
            self.process = subprocess.Popen(
                [sys.executable, "-m", *self.command],
                env={**os.environ, **self.environment, **release},
                cwd=ROOT,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        if self.old_source:
            self.old_pids.append(self.process.pid)

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def kill(self) -> None:
        if self.is_running:
            kill_family(self.process.pid)
            self.process.wait()


class Cluster(ExitStack):
    def __init__(
        self, database: str, folder: Path, broken_part: str = "", conditions: Conditions = USUAL
    ) -> None:
        super().__init__()
        self.conditions = conditions
        self.log = folder / "log"
        self.workers: list[Node] = []
        self.producers: list[Node] = []
        self.pair: PostgresPair | None = None
        self._server: Server | None = None
        self._environment = {**SETTINGS, sabotage.VARIABLE: broken_part}
        self._database = database
        self._old_source: Path | None = None
        self._node_numbers = itertools.count()
        self._folder = folder

    def __enter__(self) -> Self:
        self.log.touch()
        self.enter_context(patch.dict(os.environ, {log.VARIABLE: str(self.log)}))
        self.url = self._start_database()
        if self.conditions.upgrade:
            self._install_first_release()
        self.app = self.enter_context(Queuety(self.url, max_attempts=jobs.PLENTY_OF_TRIES))
        return self

    @property
    def server(self) -> Server | None:
        """The one that takes writes now."""
        return self.pair.primary if self.pair else self._server

    @property
    def offers(self) -> set[str]:
        """What a fault may need."""
        kind = "a server" if self.server else "a file"
        return {"anything", kind, *(["a standby"] if self.pair else [])}

    def add_worker(self, *flags: str) -> Node:
        command = ["queuety", "work", "--app", "chaos.app", "--log-level", "warning", *flags]
        command += ["--queue", jobs.QUEUES]
        self.workers.append(self._start(command, self._old_source))
        return self.workers[-1]

    def add_producer(self, seed: int, rate: float) -> None:
        """In an upgrade the first is of 0.1.0, and the rest leave the schema as they find it."""
        command = ["chaos.producer", str(seed), str(rate)]
        old_source = None if self.producers else self._old_source
        migrates = str(not self.conditions.upgrade)
        self.producers.append(self._start(command, old_source, QUEUETY_AUTO_MIGRATE=migrates))

    def add_command(self, *arguments: str) -> Node:
        return self._start(["queuety", *arguments])

    def leftover_processes(self) -> list[str]:
        """Whatever still runs with our log in its environment, be it an orphan or a grandchild."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                is_ours = sabotage.VARIABLE in (environment := process.environ())
                if is_ours and environment.get(log.VARIABLE) == str(self.log):
                    found.append(f"{process.pid} {' '.join(process.cmdline())}")
        return found

    def _start_database(self) -> str:
        library = self.enter_context(far.built_library()) if self.conditions.far else None
        if self._database == "sqlite":
            if library:  # With no server, the processes themselves get the slow disk.
                self._environment["LD_PRELOAD"] = str(library)
            return f"sqlite:///{self._folder / 'queue.db'}"
        make_server: Any = (
            partial(FAR_SERVERS[self._database], library) if library else SERVERS[self._database]
        )
        if self.conditions.failover:
            self.pair = self.enter_context(PostgresPair(make_server))
            return self.pair.url
        self._server = self.enter_context(make_server())
        return self._server.url

    def _install_first_release(self) -> None:
        self._old_source = self.enter_context(checked_out(FIRST_RELEASE_COMMIT)).path
        creation = self._start(["queuety", "migrate"], self._old_source)
        if creation.process.wait():
            raise RuntimeError(f"0.1.0 could not create its tables: see {creation.output}")

    def _start(self, command: list[str], old_source: Path | None = None, **settings: str) -> Node:
        proxy = self.enter_context(Proxy(self.url)) if self.server else None
        environment = {
            **self._environment,
            **settings,
            "QUEUETY_DATABASE_URL": proxy.url if proxy else self.url,
        }
        output = self._folder / f"{command[0]}-{next(self._node_numbers)}.txt"
        node = Node(command, environment, output, proxy, old_source)
        node.start()
        self.callback(node.kill)
        return node
