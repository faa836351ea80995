import signal
from collections.abc import Iterable
from typing import ClassVar

import dramatiq
from dramatiq.brokers.redis import RedisBroker

from benchmarks.contenders.base import Peer
from benchmarks.stamps import stamp


class Dramatiq(Peer):
    name = "dramatiq"
    durability = "Not durable: Redis keeps nothing on disk. At least once while Redis lives."
    drain_jobs: ClassVar = {"redis": 10_000}
    settings: ClassVar = {
        "throughput": {"processes": 2, "threads": 8, "prefetch": 10_000, "poll_ms": 100},
        # It can only poll. This is about as often as it can within 1% of a core.
        "latency": {"processes": 1, "threads": 1, "prefetch": 1000, "poll_ms": 200},
    }

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._broker = RedisBroker(url=url)
        self._actor = dramatiq.actor(broker=self._broker)(stamp)

    def close(self) -> None:
        self._broker.client.close()

    def dispatch_each(self, payloads: Iterable[str]) -> None:
        for payload in payloads:
            self._actor.send(payload)

    def count_pending(self) -> int:
        return int(self._broker.do_qsize(self._actor.queue_name))

    def work(self, threads: int, prefetch: int, poll_ms: int) -> None:
        # What its command line does in each process, less the piping of logs.
        self._broker.emit_after("process_boot")
        worker = dramatiq.Worker(self._broker, worker_threads=threads, worker_timeout=poll_ms)
        worker.queue_prefetch = prefetch
        worker.start()
        signal.pause()
