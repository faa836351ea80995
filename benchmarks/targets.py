"""What Queuety aims for, and whether a set of results gets there."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from benchmarks.contenders.registry import BASELINE, OURS
from benchmarks.results import NO_DATABASE, Figure, Results
from benchmarks.stores import FAR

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
    Target("ten-step durable runs", "postgresql", "≥", 2, "dbos"),
    Target("ten-step durable runs", "far-postgresql", "≥", 2, "dbos"),
    Target("import", NO_DATABASE, "≤", 1, "dramatiq"),
    Target("10 ms sleeps, plain, share of ideal", "far-postgresql", "≥", 93),
    Target("10 ms sleeps, in 50 groups of limit 4, share of ideal", "far-postgresql", "≥", 80),
    Target("10 ms sleeps, WithoutOverlapping, share of ideal", "far-postgresql", "≥", 60),
    Target("10 ms sleeps, RateLimited, share of ideal", "far-postgresql", "≥", 60),
    Target("10 ms sleeps, tries = 1, share of ideal", "far-postgresql", "≥", 55),
    Target("drain", "far-postgresql", "≥", 3, "pgqueuer"),
    Target("dispatch from 100 tasks at once", "far-postgresql", "≥", 10, "pgqueuer"),
    Target("unique dispatch, time against a plain one", "far-postgresql", "≤", 1.3),
    Target("server's CPU a job, 50,000 jobs into a snapshot", "postgresql", "<", 2),
    Target("server's CPU a job, 100,000 jobs into a snapshot", "postgresql", "<", 2),
    Target("drain beside a million just completed, share of usual", "postgresql", "≥", 90),
    Target("CPU with 500 schedules", "postgresql", "<", 10),
]
for database in (*SQL_DATABASES, *FAR):
    TARGETS += [
        Target(figure, database, "≥", 1, BASELINE) for figure in ("drain", "single dispatch")
    ]
for database in ("postgresql", "mysql"):
    TARGETS += [
        Target("longest dispatch during a migration", database, "<", 1000),
        Target("longest dispatch, migration behind an open transaction", database, "<", 1000),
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
        Target("durable run's time, 5,000 steps against 500", database, "≤", 12),
        Target("durable run's bytes, 5,000 steps against 500", database, "≤", 12),
        Target("idle CPU beside 100,000 waiting runs", database, "<", 1),
        Target("drain beside 10 million rows, share of usual", database, "≥", 80),
        Target("dispatch beside 10 million rows, share of usual", database, "≥", 80),
        Target("wait behind a million jobs of another key", database, "<", 1000),
        Target("worst error in a key's share of 1,000 starts", database, "≤", 10),
        Target("drain with 10 fair keys, share of usual", database, "≥", 50),
        Target("drain with 100,000 fair keys, share of usual", database, "≥", 50),
        Target("idle CPU over 500 queues", database, "<", 3),
        Target("batch with two tags, share of usual", database, "≥", 60),
        Target("drain with two tags, share of usual", database, "≥", 60),
        Target("cancelling 100,000 by tag", database, "<", 10_000),
        Target("drain while cancelling, share of usual", database, "≥", 50),
        Target("a tag's first page among a million", database, "<", 50),
        Target("a search of a million", database, "<", 5000),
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
TARGETS += [
    Target("stream delay, 99th percentile", database, "≤", 100)
    for database in ("sqlite", "postgresql")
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
    figures = results.named(target.figure)
    if target.against == BASELINE:
        key = (target.figure, BASELINE, target.database)
        return next((each for each in figures if each.key == key), None)
    # A local figure is set against local ones, and a far figure against far ones.
    alike = (each for each in figures if (each.database in FAR) == (target.database in FAR))
    peers = [each for each in alike if each.contender not in OURS]
    if target.against == QUICKEST_PEER:
        return min(peers, key=lambda each: each.median, default=None)
    return next((each for each in peers if each.contender == target.against), None)
