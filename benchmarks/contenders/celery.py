import os
from collections.abc import Iterable
from typing import ClassVar

import celery
import redis

from benchmarks.contenders.base import Peer
from benchmarks.stamps import stamp


class Celery(Peer):
    name = "celery"
    durability = "Not durable: Redis keeps nothing on disk. Acknowledges a job before it runs."
    drain_jobs: ClassVar = {"redis": 3_000}
    settings: ClassVar = {
        "throughput": {"processes": 2, "pool": "solo", "concurrency": 1, "prefetch": 128},
        "latency": {"processes": 1, "pool": "solo", "concurrency": 1, "prefetch": 128},
    }

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._app = celery.Celery(broker=url)
        self._task = self._app.task(name="stamp", ignore_result=True, shared=False)(stamp)

    def close(self) -> None:
        self._app.close()

    def dispatch_each(self, payloads: Iterable[str]) -> None:
        with self._app.producer_or_acquire() as producer:
            for payload in payloads:
                self._task.apply_async((payload,), producer=producer)

    def count_pending(self) -> int:
        with redis.Redis.from_url(self.url) as client:
            return int(client.llen(self._app.conf.task_default_queue))

    def work(self, pool: str, concurrency: int, prefetch: int) -> None:
        self._app.worker_main(
            [
                "worker",
                f"--pool={pool}",
                f"--concurrency={concurrency}",
                f"--prefetch-multiplier={prefetch}",
                f"--hostname=worker-{os.getpid()}",
                "--without-gossip",
                "--without-mingle",
                "--without-heartbeat",
            ]
        )
