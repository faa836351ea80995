"""Jobs that run in chunks, and note each call in the diary."""

import os
import time
from dataclasses import dataclass

from harness.diary import note, wait_for_signal
from queuety import Bury, Defer, Job, current_job
from queuety.middleware import RateLimited, WithoutOverlapping

HOUR = 3600


@dataclass
class Item(Job, chunk_size=3, chunk_wait=HOUR, backoff=0):
    number: int
    does: str = "succeed"

    @classmethod
    def handle_many(cls, jobs):
        note("chunk", numbers=[job.number for job in jobs])
        return [job.run() for job in jobs]

    def run(self):
        match self.does:
            case "fail":
                return ValueError(f"item {self.number}")
            case "bury":
                return Bury("no use")
            case "defer":
                return Defer(HOUR)
            case "raise":
                raise RuntimeError("the whole call")
            case "crash":
                os._exit(1)
            case "hang":
                time.sleep(HOUR)
            case "wait":
                wait_for_signal("go")
        return self.number * 10

    def failed(self, error):
        note("failed", number=self.number, error=type(error).__name__, id=current_job().id)


class AsyncItem(Item):
    @classmethod
    async def handle_many(cls, jobs):
        return super().handle_many(jobs)


class Metered(Item, middleware=[RateLimited(1, HOUR)]):
    pass


class Locked(Item, middleware=[WithoutOverlapping("index", on_limit="defer")]):
    pass


@dataclass
class Single(Job):
    def handle(self):
        note("single")
