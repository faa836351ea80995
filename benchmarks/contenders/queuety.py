import asyncio
import sys
from collections.abc import Iterable
from typing import ClassVar

import queuety
from benchmarks.contenders.base import Contender, Goal, keep_dispatching
from benchmarks.contenders.queuety_jobs import Napping, NoOp
from benchmarks.stamps import GROUP_LIMIT, group_of
from benchmarks.tally import BenchmarkError, Tally
from benchmarks.workers import Workers

APP_MODULE = "benchmarks.contenders.queuety_app"


class Queuety(Contender):
    name = "queuety"
    durability = "Synced at each commit. At least once, and finished jobs are kept."
    drain_jobs: ClassVar = {
        "sqlite": 50_000,
        "postgresql": 30_000,
        "mysql": 20_000,
        "far-sqlite": 50_000,
        "far-postgresql": 30_000,
        "far-mysql": 20_000,
    }
    settings: ClassVar = {
        "throughput": {"workers": 2},
        "latency": {"workers": 1},
        "naps": {"workers": 2, "concurrency": 8},
        "groups": {"workers": 2, "concurrency": 8},
    }

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.app = queuety.Queuety(url)
        self._loop = asyncio.Runner()

    def install(self) -> None:
        self.app.stats()  # The first use creates the tables.

    def close(self) -> None:
        self._loop.close()
        self.app.close()

    def dispatch_each(self, payloads: Iterable[str]) -> None:
        for payload in payloads:
            self.app.dispatch(NoOp(payload))

    def dispatch_all(self, payloads: Iterable[str]) -> None:
        self.app.batch(map(NoOp, payloads))

    def dispatch_naps(self, payloads: Iterable[str]) -> None:
        self.app.batch(map(Napping, payloads))

    def dispatch_naps_in_groups(self, payloads: Iterable[str]) -> None:
        self.app.batch(
            self.app.pending(Napping(text)).concurrency_group(group_of(text), limit=GROUP_LIMIT)
            for text in payloads
        )

    def dispatch_from_tasks(self, tasks: int, seconds: float) -> int:
        return self._loop.run(
            keep_dispatching(lambda text: self.app.adispatch(NoOp(text)), tasks, seconds)
        )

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
        app: str = APP_MODULE,
    ) -> Workers:
        command = [sys.executable, "-m", "queuety", "work", "--app", app, "--queue", queue]
        command += ["--workers", str(workers), "--concurrency", str(concurrency)]
        environment = {"QUEUETY_DATABASE_URL": self.url}
        # Stopped gracefully, because some measures use the same table again.
        return Workers([command] * supervisors, tally, environment, shutdown_seconds=30)
