"""Which measures a run takes, on which databases, and how often."""

from collections.abc import Collection
from dataclasses import dataclass

from benchmarks.measures.registry import MEASURES
from benchmarks.stores import FAR, LABELS, LOCAL


@dataclass(frozen=True)
class Step:
    measure: str
    databases: Collection[str] = tuple(LABELS)
    repeats: int = 3
    scale: float = 1
    with_baseline: bool = True


def _once(measure: str, databases: Collection[str]) -> Step:
    return Step(measure, databases, repeats=1, with_baseline=False)


_NEWER_THAN_BASELINE = (
    *("function", "tags", "cancel-by-tag", "find", "streams"),
    *("fair-wait", "fair-shares", "fair-drain"),
    "durable",
    "durable-long",
    "durable-waiting",
)

SUITES = {
    "full": [Step(name, with_baseline=name not in _NEWER_THAN_BASELINE) for name in MEASURES],
    # What the manual states, less the slowest: about ten minutes on two cores, without a baseline.
    "short": [
        Step("drain", (*LOCAL, "far-postgresql")),
        Step("drain", ("far-sqlite", "far-mysql"), repeats=1),
        Step("dispatch", repeats=1),
        *(_once(name, FAR) for name in MEASURES if name.startswith("sleep")),
        *(_once(name, FAR) for name in ("concurrent-dispatch", "unique-dispatch")),
        *(_once(name, LOCAL) for name in ("import", "batch", "pickup", "many-queues")),
        *(_once(name, LOCAL) for name in ("single-try", "rate-limit", "lock", "chain")),
        _once("durable", (*LOCAL, "far-postgresql")),
        Step("function", ["sqlite"], with_baseline=False),
        _once("streams", LOCAL),
        _once("schedules", ["postgresql"]),
        _once("snapshot-cpu", ["postgresql"]),
    ],
}
