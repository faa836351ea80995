"""An empty database for each run, on throwaway servers that start when first needed."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks import far
from harness.databases import scratch_database
from harness.servers import MySQL, Postgres, Redis, Server

LABELS = {
    "sqlite": "SQLite",
    "postgresql": "PostgreSQL",
    "mysql": "MariaDB",
    "redis": "Redis",
    "far-sqlite": "slow-disk SQLite",
    "far-postgresql": "far PostgreSQL",
    "far-mysql": "far MariaDB",
}
FAR = tuple(name for name in LABELS if name.startswith("far-"))
LOCAL = tuple(name for name in LABELS if name not in FAR)


@dataclass(frozen=True)
class Store:
    """What a turn's process needs to know of a database."""

    name: str
    version: str = ""
    server_url: str = ""
    server_pid: int = 0
    preload: str = ""  # SQLite has no server, so the library goes into every process that uses it.

    @property
    def kind(self) -> str:
        return self.name.removeprefix("far-")

    @contextmanager
    def empty(self) -> Iterator[str]:
        if self.kind == "sqlite":
            with tempfile.TemporaryDirectory(prefix="queuety-sqlite-") as folder:
                yield f"sqlite:///{folder}/queue.db"
        elif self.kind == "redis":
            import redis  # It is installed with the peers.

            with redis.Redis.from_url(self.server_url) as client:
                client.flushall()
            yield self.server_url
        else:
            with scratch_database(self.server_url) as url:
                yield url


class Stores(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._open: dict[str, Store] = {}

    def get(self, name: str) -> Store:
        if name not in self._open:
            self._open[name] = self._start(name)
        return self._open[name]

    @cached_property
    def _far_library(self) -> Path:
        return self.enter_context(far.built_library())

    def _start(self, name: str) -> Store:
        if name.endswith("sqlite"):
            preload = str(self._far_library) if name in FAR else ""
            return Store(name, sqlite3.sqlite_version, preload=preload)
        server = self.enter_context(self._server(name))
        return Store(name, server.version, server.url, server.pid)

    def _server(self, name: str) -> Server:
        if name == "redis":
            # Redis is rarely made to sync each write, so its queues keep their usual advantage.
            return Redis(durable=False)
        if name in FAR:
            return (far.FarMySQL if name == "far-mysql" else far.FarPostgres)(self._far_library)
        return MySQL() if name == "mysql" else Postgres()
