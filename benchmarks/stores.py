"""An empty database for each run, on throwaway servers that start when first needed."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import redis

from harness.databases import scratch_database
from harness.servers import MySQL, Postgres, Redis, Server

LABELS = {"sqlite": "SQLite", "postgresql": "PostgreSQL", "mysql": "MariaDB", "redis": "Redis"}
SERVERS: dict[str, Callable[[], Server]] = {
    "postgresql": Postgres,
    "mysql": MySQL,
    # Redis is rarely made to sync each write, so its queues get the advantage they usually have.
    "redis": partial(Redis, durable=False),
}


class Stores(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._servers: dict[str, Server] = {}

    @contextmanager
    def empty(self, database: str) -> Iterator[str]:
        if database == "sqlite":
            with tempfile.TemporaryDirectory(prefix="queuety-sqlite-") as folder:
                yield f"sqlite:///{folder}/queue.db"
        elif database == "redis":
            url = self._server(database).url
            with redis.Redis.from_url(url) as client:
                client.flushall()
            yield url
        else:
            with scratch_database(self._server(database).url) as url:
                yield url

    def version(self, database: str) -> str:
        return sqlite3.sqlite_version if database == "sqlite" else self._server(database).version

    def _server(self, database: str) -> Server:
        if database not in self._servers:
            self._servers[database] = self.enter_context(SERVERS[database]())
        return self._servers[database]
