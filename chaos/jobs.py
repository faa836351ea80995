"""The jobs that several guarantees use.

A job's key is `kind/producer.number/position`, and each run notes its own times.
"""

import asyncio
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from chaos.log import note
from queuety import Defer, Job, current_job

STALE_TIMEOUT = 3
PLENTY_OF_TRIES = 50  # so that faults alone bury nothing
QUEUES = "scheduled,budgeted,other,default"


class PlannedFailure(Exception):
    pass


@contextmanager
def run_of(key: str) -> Iterator[str]:
    token = secrets.token_hex(6)
    note("start", key, token)
    try:
        yield token
    except PlannedFailure:
        note("fail", key, token)
        raise
    except Defer:
        note("defer", key, token)
        raise
    except BaseException:
        note("stop", key, token)
        raise
    note("end", key, token)


def unit_of(key: str) -> str:
    return key.rpartition("/")[0]


def position_of(key: str) -> int:
    return int(key.rpartition("/")[2])


@dataclass
class Plain(Job):
    key: str

    def handle(self) -> Any:
        with run_of(self.key):
            pass


@dataclass
class Slow(Job):
    """Its result names the run, which shows whose outcome the queue accepted."""

    key: str
    seconds: float = 0.003

    def handle(self) -> Any:
        with run_of(self.key) as token:
            time.sleep(self.seconds)
        return token


class Awaited(Slow):
    async def handle(self) -> str:
        with run_of(self.key) as token:
            await asyncio.sleep(self.seconds)
        return token


class Flaky(Plain):
    backoff = 0.05

    def handle(self) -> None:
        with run_of(self.key):
            if current_job().attempt == 1:
                raise PlannedFailure


class Doomed(Plain):
    tries = 2
    backoff = 0.05

    def handle(self) -> None:
        with run_of(self.key):
            raise PlannedFailure

    def failed(self, error: BaseException) -> None:
        note("hook", self.key)
