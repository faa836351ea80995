from collections.abc import Iterable
from typing import ClassVar

from huey import SqliteHuey

from benchmarks.contenders.base import Peer
from benchmarks.stamps import nap, stamp


class Huey(Peer):
    name = "huey"
    durability = "WAL, synced at each commit. A job is deleted before it runs: a crash loses it."
    drain_jobs: ClassVar = {"sqlite": 4_000, "far-sqlite": 400}
    settings: ClassVar = {
        # A second process or thread only contends for the write lock.
        "throughput": {"processes": 1, "threads": 1, "poll_seconds": 0.01},
        # It can only poll. This is about as often as it can within 1% of a core.
        "latency": {"processes": 1, "threads": 1, "poll_seconds": 0.03},
        "naps": {"processes": 2, "threads": 8, "poll_seconds": 0.01},
    }

    def __init__(self, url: str) -> None:
        super().__init__(url)
        path = url.removeprefix("sqlite:///")
        self._huey = SqliteHuey(filename=path, fsync=True, results=False, timeout=60)
        self._task = self._huey.task()(stamp)
        self._nap = self._huey.task()(nap)

    def close(self) -> None:
        self._huey.storage.close()

    def dispatch_each(self, payloads: Iterable[str]) -> None:
        for payload in payloads:
            self._task(payload)

    def dispatch_naps(self, payloads: Iterable[str]) -> None:
        # The writing is not timed, and a sync for each job would take longer than the measure.
        self._huey.storage.conn.execute("PRAGMA synchronous = OFF")
        for payload in payloads:
            self._nap(payload)

    def count_pending(self) -> int:
        return int(self._huey.pending_count())

    def work(self, threads: int, poll_seconds: float) -> None:
        self._huey.create_consumer(
            workers=threads,
            initial_delay=poll_seconds,
            max_delay=poll_seconds,
            periodic=False,
            check_worker_health=False,
        ).run()
