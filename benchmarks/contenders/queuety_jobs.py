"""Queuety's jobs. Its workers import this, so anything heavy here would count as their memory."""

import asyncio
import time
from dataclasses import dataclass

from benchmarks.stamps import nap, stamp
from queuety import Job

WORK_SECONDS = 0.01
SLEEP_SECONDS = 0.1


@dataclass
class NoOp(Job):
    text: str

    def handle(self) -> None:
        stamp(self.text)


class Working(NoOp):
    def handle(self) -> None:
        finish = time.thread_time() + WORK_SECONDS
        while time.thread_time() < finish:
            pass
        stamp(self.text)


class Napping(NoOp):
    def handle(self) -> None:
        nap(self.text)


class Blocking(NoOp):
    """Holds its place in a concurrency group until it is cancelled."""

    def handle(self) -> None:
        stamp(self.text)
        time.sleep(3600)


@dataclass
class Sleeping(Job):
    text: str

    async def handle(self) -> None:
        await asyncio.sleep(SLEEP_SECONDS)
        stamp(self.text)


@dataclass
class Bystander(Job):
    """Fills a table. It leaves no stamp, so it cannot pass for one of the jobs being timed."""

    text: str

    def handle(self) -> None:
        pass
