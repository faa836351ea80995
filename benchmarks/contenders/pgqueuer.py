from collections.abc import Iterable
from itertools import islice
from typing import ClassVar

import asyncpg
import uvloop
from pgqueuer import AsyncpgDriver, Job, Queries, QueueManager

from benchmarks.contenders.base import Peer
from benchmarks.stamps import stamp

ENTRYPOINT = "stamp"
JOBS_PER_ENQUEUE = 2_000  # Faster than one large call, though it takes a commit each.


class PgQueuer(Peer):
    name = "pgqueuer"
    durability = "Logged tables (its default), synced at each commit. At least once."
    drain_jobs: ClassVar = {"postgresql": 30_000}
    settings: ClassVar = {
        "throughput": {"processes": 2, "batch_size": 1000},
        "latency": {"processes": 1, "batch_size": 10},
    }

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._loop = uvloop.new_event_loop()
        self._run = self._loop.run_until_complete
        self._connection = self._run(asyncpg.connect(url))
        self._queries = Queries(AsyncpgDriver(self._connection))

    def install(self) -> None:
        self._run(self._queries.install())

    def close(self) -> None:
        self._run(self._connection.close())
        self._loop.close()

    def dispatch_each(self, payloads: Iterable[str]) -> None:
        async def enqueue_each() -> None:
            for payload in payloads:
                await self._queries.enqueue(ENTRYPOINT, payload.encode())

        self._run(enqueue_each())

    def dispatch_all(self, payloads: Iterable[str]) -> None:
        bodies = (payload.encode() for payload in payloads)
        while chunk := list(islice(bodies, JOBS_PER_ENQUEUE)):
            self._run(self._queries.enqueue([ENTRYPOINT] * len(chunk), chunk, [0] * len(chunk)))

    def count_pending(self) -> int:
        return sum(group.count for group in self._run(self._queries.queue_size()))

    def work(self, batch_size: int) -> None:
        manager = QueueManager(self._queries)

        @manager.entrypoint(ENTRYPOINT)
        async def run(job: Job) -> None:
            stamp(job.payload or b"")

        self._run(manager.run(batch_size=batch_size))
