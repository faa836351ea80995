"""What the rules go by: the log, the tables, and which faults may excuse what."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from chaos.jobs import STALE_TIMEOUT
from chaos.log import Entry

COMPLETED, CANCELLED, BURIED = 5, 7, 8
EVERYONE = 0  # as the victim of a fault
POISON = "a job kills its executor"
FREEZES = ("SIGSTOP a worker", "silence a worker")
CRASHES = ("SIGKILL an executor", "SIGKILL a supervisor", POISON, *FREEZES)
CLOCK_ROUNDING = 0.002  # a database may keep whole milliseconds
AFTERMATH = 1.0  # seconds in which a thawed worker learns that it was taken for dead


@dataclass(slots=True)
class Run:
    key: str
    token: str
    worker: int
    start: float
    end: float | None = None  # None if it was stopped
    has_failed: bool = False
    has_deferred: bool = False
    stopped_at: float | None = None  # if it was interrupted, and its process lived to say so
    process: int = 0

    @property
    def last_seen(self) -> float:
        return self.end or self.stopped_at or self.start

    @property
    def has_succeeded(self) -> bool:
        return bool(self.end) and not (self.has_failed or self.has_deferred)


@dataclass(slots=True)
class Blow:
    name: str
    victim: int
    start: float
    end: float = inf


@dataclass(slots=True)
class Call:
    """A producer's call. One that has not returned may or may not have taken effect."""

    name: str
    key: str
    about: Any
    start: float
    end: float = inf
    answer: Any = None

    @property
    def has_returned(self) -> bool:
        return self.end < inf


class Row(NamedTuple):
    state: int
    result: Any
    finished_at: float  # once it has finished
    id: int = 0
    attempts: int = 1
    queue: str = "default"


@dataclass
class Evidence:
    offered: dict[str, int] = field(default_factory=dict)  # each unit's size
    offered_at: dict[str, float] = field(default_factory=dict)
    acknowledged: dict[str, float] = field(default_factory=dict)  # and when
    job_count: int = 0  # acknowledged, and bound to run
    calls: dict[str, list[Call]] = field(default_factory=lambda: defaultdict(list))
    runs: dict[str, list[Run]] = field(default_factory=lambda: defaultdict(list))
    hooks: set[str] = field(default_factory=set)
    hooks_lost_at: dict[str, float] = field(default_factory=dict)  # as the queue tells it
    blows: list[Blow] = field(default_factory=list)
    poisonings: list[Blow] = field(default_factory=list)
    notes: dict[str, list[Entry]] = field(default_factory=lambda: defaultdict(list))  # by event
    rows: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    workflows: dict[str, tuple[str, dict[str, Any]]] = field(default_factory=dict)
    tables: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    leftovers: list[str] = field(default_factory=list)

    def take_in(self, entry: Entry) -> None:
        key, detail, at = sys.intern(entry.key), entry.detail, entry.at
        match entry.event:
            case "offer":
                self.offered[key], self.offered_at[key] = detail, at
            case "ack":
                self.acknowledged[key] = at
                self.job_count += detail
            case "call":
                self.calls[key].append(Call(detail[0], key, detail[1], at))
            case "answer":
                self.calls[key][-1].end, self.calls[key][-1].answer = at, detail
            case "start":
                self.runs[key].append(Run(key, detail, entry.parent, at, process=entry.process))
            case "end" | "fail" | "defer" as event:
                [run] = (run for run in self.runs[key] if run.token == detail)
                run.end, run.has_failed, run.has_deferred = at, event == "fail", event == "defer"
            case "stop":
                [run] = (run for run in self.runs[key] if run.token == detail)
                run.stopped_at = at
            case "hook":
                self.hooks.add(key)
            case "fault":
                self.blows.append(Blow(key, detail, at))
            case "healed":
                next(blow for blow in reversed(self.blows) if blow.victim == detail).end = at
            case "crash":
                self.poisonings.append(Blow(POISON, entry.parent, at, at))
                self.notes["crash"].append(entry)
            case event:
                self.notes[event].append(entry)

    def units(self, *kinds: str) -> Iterator[tuple[str, list[str]]]:
        """Each unit of those kinds that was offered, with the keys of its jobs."""
        prefixes = tuple(f"{kind}/" for kind in kinds)
        for unit, size in self.offered.items():
            if unit.startswith(prefixes):
                yield unit, [f"{unit}/{position}" for position in range(size)]

    def calls_by_subject(self, *kinds: str) -> dict[str, list[Call]]:
        """The calls for the jobs of those kinds, by what they were about."""
        found = defaultdict(list)
        for _, keys in self.units(*kinds):
            for call in (call for key in keys for call in self.calls.get(key, ())):
                found[call.about].append(call)
        return found

    def runs_of(self, *kinds: str) -> list[Run]:
        keys = (key for _, keys in self.units(*kinds) for key in keys)
        runs = (run for key in keys for run in self.runs.get(key, ()))
        return sorted(runs, key=lambda run: run.start)

    def live_runs(self, *keys: str) -> list[Run]:
        """Those that the guarantees cover, since their workers cannot have been taken for dead."""
        runs = (run for key in keys for run in self.runs.get(key, ()))
        return sorted((r for r in runs if not self.may_look_dead(r)), key=lambda run: run.start)

    def row(self, key: str) -> Row | None:
        return next(iter(self.rows.get(key, ())), None)

    def state(self, key: str) -> int | None:
        return row.state if (row := self.row(key)) else None

    def has_succeeded(self, key: str) -> bool:
        return any(run.has_succeeded for run in self.runs.get(key, ()))

    def blows_between(self, start: float, end: float, worker: int | None = None) -> list[Blow]:
        """The faults that struck that worker, or by default anyone."""
        victims = self._by_victim if worker is None else (worker, EVERYONE)
        blows = (blow for victim in victims for blow in self._by_victim.get(victim, ()))
        return [blow for blow in blows if blow.start <= end and blow.end + AFTERMATH >= start]

    def blows_to(self, run: Run, until: float) -> list[Blow]:
        return self.blows_between(run.start, until, run.worker)

    def was_killed_with_an_overrun(self, run: Run) -> bool:
        """A job that will not stop is killed with its executor, and so with its neighbours."""
        return not (run.end or run.stopped_at) and run.process in self._killed_for_overruns

    def freezes(self, run: Run) -> list[Blow]:
        return [blow for blow in self.blows_to(run, run.last_seen) if blow.name in FREEZES]

    def may_look_dead(self, run: Run) -> bool:
        """The one exception to the guarantees: its worker may have been replaced unawares."""
        return any(
            # A silenced connection may stay stuck once the silence is over.
            blow.name.startswith("silence") or blow.end - blow.start > STALE_TIMEOUT / 2
            for blow in self.freezes(run)
        )

    @cached_property
    def _killed_for_overruns(self) -> set[int]:
        return {
            run.process for run in self.runs_of("overrunning") if not (run.end or run.stopped_at)
        }

    @cached_property
    def _by_victim(self) -> dict[int, list[Blow]]:
        blows = defaultdict(list)
        for blow in self.blows + self.poisonings:
            blows[blow.victim].append(blow)
        return blows


def crowds(runs: list[Run]) -> Iterator[list[Run]]:
    """What was running as each of them started, itself included."""
    running: list[Run] = []
    for run in sorted(runs, key=lambda run: run.start):
        running = [other for other in running if other.last_seen > run.start] + [run]
        yield running


def names(runs: list[Run]) -> str:
    return ", ".join(run.key for run in runs)
