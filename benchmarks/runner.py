"""Gives each contender its turn at each measure."""

import importlib.metadata
import time
import traceback
from collections import defaultdict
from collections.abc import Collection, Generator, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

from rich.console import Console

from benchmarks.contenders import registry
from benchmarks.contenders.base import Contender
from benchmarks.measures.registry import MEASURES, Measure
from benchmarks.report import number
from benchmarks.results import NO_DATABASE, Figure, Results, Setup, describe_machine
from benchmarks.stores import Stores
from benchmarks.trial import Trial


@dataclass
class Runner:
    measures: Collection[str]
    contenders: Collection[str]
    databases: Collection[str]
    repeats: int
    scale: float
    log: Console
    failures: list[str] = field(default_factory=list)

    def run(self) -> Generator[Results, None, None]:
        """Yield each turn's results as it ends. One that fails is logged, and the rest go on."""
        with Stores() as stores:
            for name, measure in MEASURES.items():
                if name in self.measures:
                    yield from self._run_measure(name, measure, stores)

    def _run_measure(self, name: str, measure: Measure, stores: Stores) -> Iterator[Results]:
        """Rivals take turns at each repeat, so that a slow spell of the machine falls on all."""
        rounds, repeats = (self.repeats, 1) if len(measure.contenders) > 1 else (1, self.repeats)
        figures: dict[str, dict[str, Figure]] = defaultdict(dict)
        for trial in list(self._trials(measure, stores, repeats)) * rounds:
            title = f"{name} {trial.contender.name} {trial.database}".strip()
            try:
                yield self._take_turn(title, measure, trial, figures[title])
            except Exception:
                self.failures.append(title)
                self.log.out(f"{title} failed:\n{traceback.format_exc()}")

    def _trials(self, measure: Measure, stores: Stores, repeats: int) -> Iterator[Trial[Contender]]:
        for name in measure.contenders:
            if name not in self.contenders:
                continue
            contender = registry.load(name)
            databases = [each for each in contender.drain_jobs if each in self.databases]
            for database in databases if measure.uses_database else [NO_DATABASE]:
                yield Trial(contender, database, stores, repeats, self.scale)

    def _take_turn(
        self, title: str, measure: Measure, trial: Trial[Contender], figures: dict[str, Figure]
    ) -> Results:
        started = time.monotonic()
        contender, database = trial.contender, trial.database
        for name, value, unit in measure.run(trial):
            blank = Figure(name, contender.name, database, unit, [], datetime.now(UTC))
            figures.setdefault(name, blank).samples.append(round(float(value), 3))

        medians = (f"{each.name}: {number(each.median)} {each.unit}" for each in figures.values())
        self.log.out(f"{title} ({time.monotonic() - started:.0f} s): {'; '.join(medians)}")
        return Results(
            machine=describe_machine(),
            databases={database: trial.stores.version(database)} if database else {},
            contenders={contender.name: _setup_of(contender)},
            figures=list(figures.values()),
        )


def _setup_of(contender: type[Contender]) -> Setup:
    return Setup(
        version=importlib.metadata.version(contender.name),
        durability=contender.durability,
        settings={goal: dict(values) for goal, values in contender.settings.items()},
    )
