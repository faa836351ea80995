"""The work. Each job's key is `kind/producer.number/position`, and each run notes its own times."""

import asyncio
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from chaos.log import note
from queuety import Job, current_job
from queuety.middleware import WithoutOverlapping

GROUP_LIMIT = 2
DELAY_SECONDS = 0.5
STARTS_PER_WINDOW, WINDOW_SECONDS = 100, 1
PLENTY_OF_TRIES = 50  # so that faults alone bury nothing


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
    note("end", key, token)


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

    def handle(self) -> str:
        with run_of(self.key) as token:
            time.sleep(self.seconds)
        return token


class Awaited(Plain):
    async def handle(self) -> str:
        with run_of(self.key) as token:
            await asyncio.sleep(0.002)
        return token


class Once(Slow):
    tries = 1


class Grouped(Slow):
    concurrency_group = "group"
    concurrency_limit = GROUP_LIMIT


class Locked(Slow):
    def middleware(self) -> list[object]:
        return [WithoutOverlapping("lock", on_limit="defer")]


class Rated(Plain):
    rate_limit = (STARTS_PER_WINDOW, WINDOW_SECONDS)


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


class Overrunning(Slow):
    tries = 1
    timeout = 0.05


def plan(state: dict[str, Any]) -> dict[str, Any]:
    with run_of(f"{state['unit']}/0"):
        return {"items": list(range(1, state["size"] - 1))}


def double(state: dict[str, Any], item: int) -> int:
    with run_of(f"{state['unit']}/{item}"):
        return 2 * item


def publish(state: dict[str, Any]) -> dict[str, Any]:
    with run_of(f"{state['unit']}/{state['size'] - 1}"):
        return {"total": sum(state["doubled"])}
