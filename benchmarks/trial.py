"""What a measure is given to work with, and what it gives back."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import psutil

from benchmarks.contenders.base import Contender
from benchmarks.stores import Store
from harness.processes import family_of

JOBS_A_SECOND = "jobs/s"
MILLISECONDS = "ms"
MEGABYTES = "MB"
PERCENT_OF_A_CORE = "% of a core"
PERCENT = "%"
TIMES = "x"

FEWEST_JOBS = 20

ContenderT = TypeVar("ContenderT", bound=Contender)


class Sample(NamedTuple):
    figure: str
    value: float
    unit: str = JOBS_A_SECOND


@dataclass(frozen=True)
class Trial(Generic[ContenderT]):
    """One contender's turn at one measure, on one kind of database."""

    contender: type[ContenderT]
    store: Store
    repeats: int
    scale: float

    @contextmanager
    def empty_queue(self) -> Iterator[ContenderT]:
        with self.store.empty() as url, closing(self.contender(url)) as queue:
            queue.install()
            yield queue

    def scaled(self, jobs: int) -> int:
        return max(FEWEST_JOBS, round(jobs * self.scale))

    @property
    def drain_jobs(self) -> int:
        return self.scaled(self.contender.drain_jobs[self.store.name])

    def server_cpu_seconds(self) -> float:
        """What the database server has used so far, in processes that have ended too."""
        total = 0.0
        for process in family_of(self.store.server_pid) if self.store.server_pid else []:
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total
