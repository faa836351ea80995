"""What Queuety aims for, and whether a set of results gets there."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from benchmarks.results import NO_DATABASE, Figure, Results

SQL_DATABASES = ("sqlite", "postgresql", "mysql")
QUICKEST_PEER = "the quickest peer"
SMALL_TABLE = "a small table"
FLAT_MEGABYTES = 10  # Room for caches to fill; a leak of 10 bytes a job would show.
COMPARISONS = {"≥": operator.ge, "≤": operator.le, "<": operator.lt}


@dataclass(frozen=True)
class Target:
    """A bound on one of Queuety's figures, or with `against`, on its ratio to another figure."""

    figure: str
    database: str
    comparison: Literal["≥", "≤", "<"]
    bound: float
    against: str | None = None


@dataclass(frozen=True)
class Verdict:
    target: Target
    ours: Figure
    theirs: Figure | None

    @property
    def value(self) -> float:
        return self.ours.median / self.theirs.median if self.theirs else self.ours.median

    @property
    def met(self) -> bool:
        return bool(COMPARISONS[self.target.comparison](self.value, self.target.bound))


TARGETS = [
    Target("drain", "sqlite", "≥", 10, "huey"),
    Target("drain", "postgresql", "≥", 1.5, "pgqueuer"),
    Target("drain", "postgresql", "≥", 4, "dramatiq"),
    Target("drain", "mysql", "≥", 2, "dramatiq"),
    Target("single dispatch", "sqlite", "≥", 1.2, "huey"),
    Target("single dispatch", "postgresql", "≥", 1.2, "pgqueuer"),
    Target("batch", "sqlite", "≥", 3, "pgqueuer"),
    Target("batch", "postgresql", "≥", 1.2, "pgqueuer"),
    Target("pickup", "sqlite", "≤", 1, QUICKEST_PEER),
    Target("pickup", "postgresql", "≤", 1, QUICKEST_PEER),
    Target("idle CPU", "sqlite", "<", 1),
    Target("idle CPU", "postgresql", "<", 1),
    Target("ten-step runs", "postgresql", "≥", 1, "dbos"),
    Target("import", NO_DATABASE, "≤", 1, "dramatiq"),
]
for database in SQL_DATABASES:
    TARGETS += [
        Target("async sleeps, share of the ideal rate", database, "≥", 90),
        Target("drain beside a million completed", database, "≥", 0.8, SMALL_TABLE),
        Target("drain beside a million delayed", database, "≥", 0.8, SMALL_TABLE),
        Target("drain beside a million waiting", database, "≥", 0.8, SMALL_TABLE),
        Target("drain from a backlog of a million", database, "≥", 0.8, SMALL_TABLE),
        Target("for_each, cost an item, 100,000 against 10,000", database, "≤", 125),
        Target("tracked batch, cost an item, 100,000 against 10,000", database, "≤", 125),
        Target("worker memory", database, "<", 110),
        Target("worker memory growth", database, "<", FLAT_MEGABYTES),
        Target("batch memory growth, less the ids", database, "<", FLAT_MEGABYTES),
        Target("drain beside a full group", database, "≥", 0.8, SMALL_TABLE),
        Target("drain beside a full window", database, "≥", 0.8, SMALL_TABLE),
        Target("idle CPU beside a full group", database, "<", 1),
        Target("idle CPU beside a full window", database, "<", 1),
        Target("drain with a limit in use, share of usual", database, "≥", 95),
        Target("drain with the dashboard open, share of usual", database, "≥", 95),
        Target("worst page, a million rows against 10,000", database, "≤", 3),
        Target("status, a million rows against 10,000", database, "≤", 3),
    ]


def verdicts(results: Results) -> Iterator[Verdict]:
    """One for each target whose figures have been measured."""
    for target in TARGETS:
        ours = _queuety_figure(results, target.figure, target.database)
        theirs = _yardstick(results, target)
        if ours and (theirs or target.against is None):
            yield Verdict(target, ours, theirs)


def _queuety_figure(results: Results, name: str, database: str) -> Figure | None:
    return next((each for each in results.figures if each.key == (name, "queuety", database)), None)


def _yardstick(results: Results, target: Target) -> Figure | None:
    if target.against == SMALL_TABLE:
        return _queuety_figure(results, "drain", target.database)
    peers = [each for each in results.named(target.figure) if each.contender != "queuety"]
    if target.against == QUICKEST_PEER:
        return min(peers, key=lambda each: each.median, default=None)
    return next((each for each in peers if each.contender == target.against), None)
