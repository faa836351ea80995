"""A job that emits at a steady pace, as a model gives tokens."""

import asyncio
import time
from dataclasses import dataclass

from benchmarks.stamps import stamp
from queuety import Job, current_job

ITEMS_A_SECOND = 50


@dataclass
class Emitting(Job):
    text: str
    items: int

    async def handle(self) -> None:
        stamp(self.text)
        began = time.monotonic()
        for number in range(self.items):
            await asyncio.sleep(began + number / ITEMS_A_SECOND - time.monotonic())
            current_job().emit({"token": "word ", "at": time.monotonic()})
