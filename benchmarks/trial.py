"""What a measure is given to work with, and what it gives back."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from benchmarks.contenders.base import Contender
from benchmarks.stores import Stores

JOBS_A_SECOND = "jobs/s"
MILLISECONDS = "ms"
MEGABYTES = "MB"
PERCENT_OF_A_CORE = "% of a core"
PERCENT = "%"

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
    database: str
    stores: Stores
    repeats: int
    scale: float

    @contextmanager
    def empty_queue(self) -> Iterator[ContenderT]:
        with self.stores.empty(self.database) as url, closing(self.contender(url)) as queue:
            queue.install()
            yield queue

    def scaled(self, jobs: int) -> int:
        return max(FEWEST_JOBS, round(jobs * self.scale))

    @property
    def drain_jobs(self) -> int:
        return self.scaled(self.contender.drain_jobs[self.database])
