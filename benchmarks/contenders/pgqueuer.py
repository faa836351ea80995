import asyncio
from collections.abc import Callable, Iterable
from itertools import islice
from typing import ClassVar

import asyncpg
import uvloop
from pgqueuer import AsyncpgDriver, AsyncpgPoolDriver, Job, Queries, QueueManager

from benchmarks.contenders.base import Peer, keep_dispatching
from benchmarks.stamps import GROUP_LIMIT, GROUPS, NAP_SECONDS, group_of, payloads, stamp

ENTRYPOINT = "stamp"
JOBS_PER_ENQUEUE = 2_000  # Faster than one large call, though it takes a commit each.
POOL_SIZE = 10  # asyncpg's default


class PgQueuer(Peer):
    name = "pgqueuer"
    durability = "Logged tables (its default), synced at each commit. At least once."
    drain_jobs: ClassVar = {"postgresql": 30_000, "far-postgresql": 20_000}
    settings: ClassVar = {
        "throughput": {"processes": 2, "batch_size": 1000},
        "latency": {"processes": 1, "batch_size": 10},
        # Eight slots a process, as the others have. A batch may be at most half of them.
        "naps": {"processes": 2, "batch_size": 4, "slots": 8},
        "groups": {"processes": 2, "batch_size": 4, "slots": 8, "in_groups": True},
    }

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._loop = uvloop.new_event_loop()
        self._run = self._loop.run_until_complete
        self._connection = self._run(asyncpg.connect(url))
        self._queries = Queries(AsyncpgDriver(self._connection))
        self._pool: asyncpg.Pool | None = None

    def install(self) -> None:
        self._run(self._queries.install())

    def close(self) -> None:
        if self._pool:
            self._run(self._pool.close())
        self._run(self._connection.close())
        self._loop.close()

    def dispatch_each(self, payloads: Iterable[str]) -> None:
        async def enqueue_each() -> None:
            for payload in payloads:
                await self._queries.enqueue(ENTRYPOINT, payload.encode())

        self._run(enqueue_each())

    def dispatch_all(self, payloads: Iterable[str]) -> None:
        self._enqueue(payloads, lambda _: ENTRYPOINT)

    def dispatch_naps(self, payloads: Iterable[str]) -> None:
        self.dispatch_all(payloads)

    def dispatch_naps_in_groups(self, payloads: Iterable[str]) -> None:
        self._enqueue(payloads, group_of)  # Its limits belong to entrypoints.

    def dispatch_from_tasks(self, tasks: int, seconds: float) -> int:
        async def dispatch() -> int:
            self._pool = self._pool or await asyncpg.create_pool(self.url, max_size=POOL_SIZE)
            queries = Queries(AsyncpgPoolDriver(self._pool))
            return await keep_dispatching(
                lambda text: queries.enqueue(ENTRYPOINT, text.encode()), tasks, seconds
            )

        return self._run(dispatch())

    def count_pending(self) -> int:
        return sum(group.count for group in self._run(self._queries.queue_size()))

    def work(self, batch_size: int, slots: int | None = None, in_groups: bool = False) -> None:
        """With `slots`, its jobs are those that sleep."""
        manager = QueueManager(self._queries)

        async def run(job: Job) -> None:
            stamp(job.payload or b"")

        async def nap(job: Job) -> None:
            await asyncio.sleep(NAP_SECONDS)
            stamp(job.payload or b"")

        if in_groups:
            for group in map(group_of, payloads(GROUPS)):
                manager.entrypoint(group, concurrency_limit=GROUP_LIMIT)(nap)
        else:
            manager.entrypoint(ENTRYPOINT)(nap if slots else run)
        self._run(manager.run(batch_size=batch_size, max_concurrent_tasks=slots))

    def _enqueue(self, payloads: Iterable[str], entrypoint_of: Callable[[str], str]) -> None:
        texts = iter(payloads)
        while chunk := list(islice(texts, JOBS_PER_ENQUEUE)):
            names, bodies = list(map(entrypoint_of, chunk)), [text.encode() for text in chunk]
            self._run(self._queries.enqueue(names, bodies, [0] * len(chunk)))
