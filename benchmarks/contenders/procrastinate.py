from collections.abc import Iterable
from typing import ClassVar

import procrastinate
import uvloop

from benchmarks.contenders.base import Peer
from benchmarks.stamps import stamp


async def run(payload: str) -> None:  # A plain function would cost it a thread hop.
    stamp(payload)


class Procrastinate(Peer):
    name = "procrastinate"
    durability = "Synced at each commit. At least once, if stalled jobs are retried."
    drain_jobs: ClassVar = {"postgresql": 800}
    settings: ClassVar = {
        "throughput": {"processes": 2, "concurrency": 50},
        "latency": {"processes": 1, "concurrency": 1},
    }

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._app = procrastinate.App(connector=procrastinate.PsycopgConnector(conninfo=url))
        self._task = self._app.task(name="stamp")(run)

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

    def count_pending(self) -> int:
        return sum(queue["todo"] for queue in self._app.job_manager.list_queues())

    def work(self, concurrency: int) -> None:
        async def work() -> None:
            async with self._app.open_async():
                await self._app.run_worker_async(concurrency=concurrency)

        uvloop.run(work())
