"""Steps for the tests of durable functions. Each notes that it ran."""

from dataclasses import dataclass
from datetime import date

from queuety import Bury, Job, current_job, job

ran = []
broken = set()


@dataclass
class Report:
    day: date
    pages: list[int]


def do(name: str) -> str:
    ran.append(name)
    if name in broken:
        raise Bury(f"{name} is broken")
    return name.upper()


def other(name: str) -> str:
    return do(name)


async def double(number: int) -> int:
    return 2 * number


def report(day: date, pages: list[int]) -> Report:
    assert type(day) is date
    return Report(day, pages)


def spend(units: int) -> None:
    current_job().spend(units)


def unstorable():
    return object()


@job(queue="mail", max_attempts=2, backoff=0)
def flaky() -> int:
    if current_job().attempt == 1:
        raise ConnectionError("not yet")
    return current_job().attempt


@job(keep_for=30 * 86400)
def kept(name: str) -> str:
    return do(name)


@dataclass
class Tomorrow(Job):
    day: date

    def handle(self) -> date:
        return date.fromordinal(self.day.toordinal() + 1)
