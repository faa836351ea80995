"""What the measures need from a queue."""

import asyncio
import json
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, ClassVar, Literal

from benchmarks.stamps import payloads
from benchmarks.tally import Tally
from benchmarks.workers import Workers

Goal = Literal["throughput", "latency", "naps", "groups"]


class Contender(ABC):
    name: ClassVar[str]
    durability: ClassVar[str]
    # For each database it runs on, how many jobs keep it busy for a second or two.
    drain_jobs: ClassVar[Mapping[str, int]]
    # The best worker settings found for each goal.
    settings: ClassVar[Mapping[Goal, Mapping[str, Any]]]

    def __init__(self, url: str) -> None:
        self.url = url

    def install(self) -> None:  # noqa: B027
        """Create the tables, if that takes a step of its own."""

    def close(self) -> None:  # noqa: B027
        """Close any connections."""

    @abstractmethod
    def dispatch_each(self, payloads: Iterable[str]) -> None:
        """Write jobs one by one, each committed before the next begins."""

    def dispatch_all(self, payloads: Iterable[str]) -> None:
        """Write jobs the fastest way there is."""
        self.dispatch_each(payloads)

    def dispatch_naps(self, payloads: Iterable[str]) -> None:
        """Write jobs that sleep for 10 ms."""
        raise NotImplementedError

    def dispatch_naps_in_groups(self, payloads: Iterable[str]) -> None:
        """Write such jobs in groups, of each of which only a few may run at once."""
        raise NotImplementedError

    def dispatch_from_tasks(self, tasks: int, seconds: float) -> int:
        """Have that many asyncio tasks write jobs one by one for a time, and say how many."""
        raise NotImplementedError

    @abstractmethod
    def count_pending(self) -> int: ...

    @abstractmethod
    def workers_for(self, goal: Goal, tally: Tally) -> Workers: ...

    def check_recorded(self) -> None:  # noqa: B027
        """Raise if workers that have stopped left an outcome unrecorded."""


async def keep_dispatching(
    dispatch: Callable[[str], Awaitable[object]], tasks: int, seconds: float
) -> int:
    stop_at, payload = time.monotonic() + seconds, next(payloads(1))

    async def repeat() -> int:
        count = 0
        while not count or time.monotonic() < stop_at:
            await dispatch(payload)
            count += 1
        return count

    return sum(await asyncio.gather(*(repeat() for _ in range(tasks))))


class Peer(Contender):
    # Runs one worker process until it is killed. Its keywords are the settings, bar `processes`.
    work: Callable[..., None]

    def workers_for(self, goal: Goal, tally: Tally) -> Workers:
        settings = dict(self.settings[goal])
        processes = settings.pop("processes")
        module = "benchmarks.contenders.peer_worker"
        command = [sys.executable, "-m", module, self.name, self.url, json.dumps(settings)]
        return Workers([command] * processes, tally)
