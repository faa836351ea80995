"""Gives each contender its turn at each measure."""

import importlib.metadata
import importlib.util
import time
import traceback
from collections import defaultdict
from collections.abc import Collection, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from rich.console import Console

from benchmarks.contenders import registry
from benchmarks.contenders.registry import BASELINE, OURS
from benchmarks.measures.registry import MEASURES
from benchmarks.report import number
from benchmarks.results import NO_DATABASE, Figure, Results, Setup, describe_machine
from benchmarks.sources import Source
from benchmarks.stores import Store, Stores
from benchmarks.suites import Step
from benchmarks.turn import Turn


@dataclass
class Runner:
    steps: Sequence[Step]
    contenders: Collection[str]
    source: Source
    baseline: Source | None
    log: Console
    failures: list[str] = field(default_factory=list)

    def run(self) -> Generator[Results, None, None]:
        """Yield each turn's results as it ends. One that fails is logged, and the rest go on."""
        peers = [name for name in self.contenders if name not in OURS]
        if missing := [name for name in peers if not importlib.util.find_spec(name)]:
            self.log.out(f"Left out, because they are not installed: {', '.join(missing)}")
            self.contenders = [name for name in self.contenders if name not in missing]
        with Stores() as stores:
            for step in self.steps:
                yield from self._run_step(step, stores)

    def _run_step(self, step: Step, stores: Stores) -> Iterator[Results]:
        """Rivals take turns at each repeat, so that a slow spell of the machine falls on all."""
        entries = list(self._entries(step))
        has_rivals = len({contender for _, contender in entries}) > 1
        rounds, repeats = (step.repeats, 1) if has_rivals else (1, step.repeats)
        figures: dict[str, dict[str, Figure]] = defaultdict(dict)
        for _ in range(rounds):
            for database, contender in entries:
                title = f"{step.measure} {contender} {database}".strip()
                try:
                    store = stores.get(database) if database else Store(NO_DATABASE)
                    turn = Turn(step.measure, contender, store, repeats, step.scale)
                    yield self._take_turn(title, turn, figures[title])
                except Exception:
                    self.failures.append(title)
                    self.log.out(f"{title} failed:\n{traceback.format_exc()}")
            entries.reverse()  # So that nobody always goes first.

    def _entries(self, step: Step) -> Iterator[tuple[str, str]]:
        """Each database with each of its contenders."""
        measure = MEASURES[step.measure]
        names = [BASELINE] if self.baseline and step.with_baseline else []
        names += [name for name in measure.contenders if name in self.contenders]
        for database in measure.databases:
            for name in names:
                if database == NO_DATABASE or (
                    database in step.databases and database in registry.load(name).drain_jobs
                ):
                    yield database, name

    def _take_turn(self, title: str, turn: Turn, figures: dict[str, Figure]) -> Results:
        started, store = time.monotonic(), turn.store
        source = self.baseline if self.baseline and turn.contender == BASELINE else self.source
        origin = f"Queuety {self.source.version} on {describe_machine()}"
        for name, value, unit in turn.take(source):
            blank = Figure(name, turn.contender, store.name, unit, [], datetime.now(UTC), origin)
            figures.setdefault(name, blank).samples.append(round(value, 3))

        medians = (f"{each.name}: {number(each.median)} {each.unit}" for each in figures.values())
        self.log.out(f"{title} ({time.monotonic() - started:.0f} s): {'; '.join(medians)}")
        return Results(
            machine=describe_machine(),
            databases={store.name: store.version} if store.name else {},
            contenders={turn.contender: _setup_of(turn.contender, source)},
            figures=list(figures.values()),
        )


def _setup_of(name: str, source: Source) -> Setup:
    contender = registry.load(name)
    return Setup(
        version=source.version if name in OURS else importlib.metadata.version(name),
        durability=contender.durability,
        settings={goal: dict(values) for goal, values in contender.settings.items()},
    )
