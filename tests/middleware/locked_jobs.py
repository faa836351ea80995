import asyncio
import time
from dataclasses import dataclass

from harness.diary import note, wait_for_signal
from queuety import Job, current_job
from queuety.middleware import ThrottlesExceptions, UniqueJob, WithoutOverlapping


@dataclass
class Import(Job):
    """With a `name`, it holds its lock until the signal of that name."""

    key: str = "supplier"
    name: str = ""
    on_limit: str = "skip"
    release_after: float | None = None

    def middleware(self):
        return [WithoutOverlapping(self.key, self.release_after, on_limit=self.on_limit)]

    def handle(self):
        if self.name:
            note(self.name)
            wait_for_signal(self.name)


class AsyncImport(Import):
    async def handle(self):
        pass


@dataclass
class Order(Job):
    """Its key is made of two fields, unless it `strays`."""

    shop: str
    number: int
    pause: float = 0
    strays: bool = False
    waits_for: str = ""

    def middleware(self):
        if self.waits_for:
            note("waiting", offered=offered())
            wait_for_signal(self.waits_for)
            note("asking")
        return [WithoutOverlapping("stray" if self.strays else f"{self.shop}/order {self.number}")]

    def handle(self):
        since = time.time()
        if self.pause > 1:
            note("stray" if self.strays else "paused", offered=offered())
        time.sleep(self.pause)
        note("order", number=self.number, since=since, kind=type(self).__name__, offered=offered())


def offered():
    return [offer.gate for offer in current_job().assignment.offered]


class Refund(Order):
    pass


@dataclass
class Turn(Job):
    tries = 1

    def middleware(self):
        return [UniqueJob("turn", on_limit="defer")]

    def handle(self):
        since = time.time()
        time.sleep(0.005)
        note("turn", since=since)


class AsyncTurn(Turn):
    async def handle(self):
        since = time.time()
        await asyncio.sleep(0.005)
        note("turn", since=since)


@dataclass
class Stuck(Job):
    tries = 1
    timeout = 1

    def middleware(self):
        return [ThrottlesExceptions(1), UniqueJob()]

    def handle(self):
        sum(range(10**12))
