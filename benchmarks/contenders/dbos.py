import os
import signal
from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar

import dbos

from benchmarks.contenders.base import Peer
from benchmarks.stamps import STEPS_A_RUN, stamp

QUEUE = "runs"


@dbos.DBOS.step()
def step(slot: int) -> int:
    stamp(str(slot))
    return slot + 1


@dbos.DBOS.workflow(name="run")
def run(slot: int) -> int:
    for _ in range(STEPS_A_RUN):
        slot = step(slot)
    return slot


class DBOS(Peer):
    """Takes part in workflows alone: each payload starts a run, whose first slot it names."""

    name = "dbos"
    durability = "Synced at each step. At least once, when an executor is started again."
    drain_jobs: ClassVar = {"postgresql": 1_000, "far-postgresql": 1_000}
    settings: ClassVar = {"throughput": {"processes": 2, "concurrency": 16, "poll_seconds": 0.02}}

    def install(self) -> None:
        dbos.run_dbos_database_migrations(self.url)

    def close(self) -> None:
        self._client.destroy()

    def dispatch_each(self, payloads: Iterable[str]) -> None:
        for payload in payloads:
            self._client.enqueue({"workflow_name": "run", "queue_name": QUEUE}, int(payload))

    def count_pending(self) -> int:
        return len(self._client.list_queued_workflows())

    def work(self, concurrency: int, poll_seconds: float) -> None:
        dbos.DBOS(
            config={
                "name": "benchmark",
                "system_database_url": self.url,
                "executor_id": str(os.getpid()),
                "log_level": "WARNING",
            }
        )
        dbos.DBOS.launch()
        dbos.DBOS.register_queue(
            QUEUE, worker_concurrency=concurrency, polling_interval_sec=poll_seconds
        )
        signal.pause()

    @cached_property
    def _client(self) -> dbos.DBOSClient:
        return dbos.DBOSClient(system_database_url=self.url)
