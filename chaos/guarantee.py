"""What a module of `chaos.guarantees` declares."""

import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from chaos.evidence import COMPLETED, Evidence
from queuety import Job, Queuety

Breaches = Iterator[str]
Rule = Callable[[Evidence], Breaches]
Pauses = Iterator[float]
Write = Callable[[Queuety, list[str]], object]


class Kind(NamedTuple):
    """A kind of unit, and what the rules for all jobs should expect of its jobs.

    `write` gets the keys of the unit's jobs. If it has more to do later, it is a generator that
    yields seconds to wait, and the unit is acknowledged at the first.
    """

    weight: float
    size: int
    write: Write
    ends: tuple[int, ...] = (COMPLETED,)  # the states that its jobs may end in
    failures: int = 0  # how often each may fail, when no fault strikes it
    starts_once: bool = False
    has_hook: bool = False
    has_rows: bool = True  # if not one for each key, its own rules account for them
    may_not_run: bool = False  # if so, it does not count towards the number of jobs
    seconds_apart: float = 0  # for work that would swamp the rest, at a high rate


class Guarantee(NamedTuple):
    kinds: Mapping[str, Kind]
    rules: Sequence[Rule] = ()
    breaks: Mapping[str, Callable[[], None]] = {}
    settings: Mapping[str, Any] = {}  # of the workers' app
    declare: Callable[[Queuety], None] | None = None  # likewise
    queries: Mapping[str, str] = {}  # their rows are in `Evidence.tables`, by the same names
    leftovers: Mapping[str, str] = {}  # tables that must be empty in the end


def batch_of(job: Callable[[str], Job]) -> Write:
    return lambda app, keys: app.batch(map(job, keys))


def shared_key(name: str, among: int = 1) -> str:
    """A key that both producers use for a second, so that their calls race."""
    return f"{name} {int(time.time())}.{random.randrange(among)}"
