import os
import time
from dataclasses import dataclass
from pathlib import Path

from harness.diary import note, signalled, wait_for_signal
from queuety import Defer, Job, current_job
from queuety.middleware import RateLimited
from queuety.worker.pool import memory

if folder := os.environ.get("TEST_CGROUPS"):  # a worker then believes the test's own files
    memory.CGROUP_ROOT, memory.OWN_CGROUPS = Path(folder), Path(folder, "own")


@dataclass
class Span(Job):
    """Notes when it ran, from `since` to `at`."""

    weight: int = 1
    seconds: float = 0.005

    def handle(self):
        since = time.time()
        time.sleep(self.seconds)
        job = current_job()
        note("span", since=since, weight=self.weight, attempt=job.attempt, queue=job.queue)


class GuardedSpan(Span):
    def middleware(self):
        return [RateLimited(10, 0.3, "api", cost=self.weight)]


class LateSpan(Span):
    """Long after its claim, it has yet to start."""

    def middleware(self):
        return [self.dawdle]

    def dawdle(self, job, next):
        note("claimed")
        wait_for_signal("start")
        return next(job)


@dataclass
class Hold(Job):
    name: str = "hold"

    def handle(self):
        note(self.name)
        wait_for_signal(self.name)


class Ticking(Hold):
    """Reports the time as its progress for as long as it is held."""

    def handle(self):
        note(self.name)
        while not signalled(self.name):
            current_job().progress(at=time.time())
            time.sleep(0.02)


@dataclass
class Named(Job):
    name: str | int

    def handle(self):
        note("ran", name=self.name)


@dataclass
class Caller(Job):
    calls: int

    def handle(self):
        limiter = current_job().app.limiter("api", 10, 0.3)
        for _ in range(self.calls):
            since = time.time()
            limiter.acquire()
            note("call", since=since)


@dataclass
class Hoard(Job):
    megabytes: int

    def handle(self):
        hoarded.append(b"x" * (self.megabytes << 20))
        return os.getpid()


hoarded = []


@dataclass
class Throttled(Job):
    """An API answers it with 429."""

    keys: tuple[str, ...] = ("api",)

    def handle(self):
        note("throttled")
        defers = [Defer(3600 * (n + 1), hold=key) for n, key in enumerate(self.keys)]
        raise defers[0] if len(defers) == 1 else BaseExceptionGroup("calls", defers)
