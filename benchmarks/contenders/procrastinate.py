import asyncio
from collections.abc import Iterable
from typing import ClassVar

import procrastinate
import uvloop

from benchmarks.contenders.base import Peer
from benchmarks.stamps import NAP_SECONDS, stamp


async def run(payload: str) -> None:  # A plain function would cost it a thread hop.
    stamp(payload)


async def nap(payload: str) -> None:
    await asyncio.sleep(NAP_SECONDS)
    stamp(payload)


class Procrastinate(Peer):
    name = "procrastinate"
    durability = "Synced at each commit. At least once, if stalled jobs are retried."
    drain_jobs: ClassVar = {"postgresql": 800, "far-postgresql": 300}
    settings: ClassVar = {
        "throughput": {"processes": 2, "concurrency": 50},
        "latency": {"processes": 1, "concurrency": 1},
        "naps": {"processes": 2, "concurrency": 8},
    }

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._app = procrastinate.App(connector=procrastinate.PsycopgConnector(conninfo=url))
        self._task = self._app.task(name="stamp")(run)
        self._nap = self._app.task(name="nap")(nap)

    def install(self) -> None:
        self._app.open()
        self._app.schema_manager.apply_schema()

    def close(self) -> None:
        self._app.close()

    def dispatch_each(self, payloads: Iterable[str]) -> None:
        for payload in payloads:
            self._task.defer(payload=payload)

    def dispatch_all(self, payloads: Iterable[str]) -> None:
        self._task.batch_defer(*({"payload": payload} for payload in payloads))

    def dispatch_naps(self, payloads: Iterable[str]) -> None:
        self._nap.batch_defer(*({"payload": payload} for payload in payloads))

    def count_pending(self) -> int:
        return sum(queue["todo"] for queue in self._app.job_manager.list_queues())

    def work(self, concurrency: int) -> None:
        async def work() -> None:
            async with self._app.open_async():
                await self._app.run_worker_async(concurrency=concurrency)

        uvloop.run(work())
