import sys
from collections.abc import Iterable
from typing import ClassVar

import queuety
from benchmarks.contenders.base import Contender, Goal
from benchmarks.contenders.queuety_jobs import NoOp
from benchmarks.tally import BenchmarkError, Tally
from benchmarks.workers import Workers

APP_MODULE = "benchmarks.contenders.queuety_app"


class Queuety(Contender):
    name = "queuety"
    durability = "Synced at each commit. At least once, and finished jobs are kept."
    drain_jobs: ClassVar = {"sqlite": 50_000, "postgresql": 30_000, "mysql": 20_000}
    settings: ClassVar = {"throughput": {"workers": 2}, "latency": {"workers": 1}}

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.app = queuety.Queuety(url)

    def install(self) -> None:
        self.app.stats()  # The first use creates the tables.

    def close(self) -> None:
        self.app.close()

    def dispatch_each(self, payloads: Iterable[str]) -> None:
        for payload in payloads:
            self.app.dispatch(NoOp(payload))

    def dispatch_all(self, payloads: Iterable[str]) -> None:
        self.app.batch(map(NoOp, payloads))

    def count_pending(self) -> int:
        return int(self.app.stats()["pending"])

    def check_recorded(self) -> None:
        if unrecorded := self.app.jobs(status="processing", limit=1):
            raise BenchmarkError(f"job {unrecorded[0].id} ran, and its outcome was not recorded")

    def workers_for(self, goal: Goal, tally: Tally) -> Workers:
        return self.workers(tally, **self.settings[goal])

    def workers(
        self,
        tally: Tally,
        *,
        workers: int,
        concurrency: int = 1,
        supervisors: int = 1,
        queue: str = "default",
    ) -> Workers:
        command = [sys.executable, "-m", "queuety", "work", "--app", APP_MODULE, "--queue", queue]
        command += ["--workers", str(workers), "--concurrency", str(concurrency)]
        environment = {"QUEUETY_DATABASE_URL": self.url}
        # Stopped gracefully, because some measures use the same table again.
        return Workers([command] * supervisors, tally, environment, shutdown_seconds=30)
