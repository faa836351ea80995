"""Concurrency groups, locks and rate limits."""

from dataclasses import dataclass
from unittest.mock import patch

from chaos.evidence import Evidence, crowds, names
from chaos.guarantee import Breaches, Guarantee, Kind, batch_of
from chaos.jobs import Plain, Slow, position_of, unit_of
from queuety.middleware import WithoutOverlapping

GROUP_LIMIT = 2
STARTS_PER_WINDOW, WINDOW_SECONDS = 100, 1


class Grouped(Slow):
    concurrency_group = "group"
    concurrency_limit = GROUP_LIMIT


class Locked(Slow):
    def middleware(self) -> list[object]:
        return [WithoutOverlapping("lock", on_limit="defer")]


@dataclass
class OwnLock(Slow):
    """Its lock is in its payload, so workers learn to offer it. Now and then two share one."""

    lock: str = ""
    is_twin: bool = False

    def middleware(self) -> list[object]:
        # Nobody else holds the lock of a job with no twin, so it must never be skipped.
        return [WithoutOverlapping(self.lock, on_limit="defer" if self.is_twin else "skip")]


def own_lock(key: str) -> OwnLock:
    is_twin = unit_of(key).endswith("0") and position_of(key) in (0, 1)
    return OwnLock(key, lock=unit_of(key) if is_twin else key, is_twin=is_twin)


class Rated(Plain):
    rate_limit = (STARTS_PER_WINDOW, WINDOW_SECONDS)


def concurrency_limits_hold(evidence: Evidence) -> Breaches:
    limited = [(evidence.runs_of("grouped"), GROUP_LIMIT), (evidence.runs_of("locked"), 1)]
    for _, keys in evidence.units("own-lock"):
        limited.append((evidence.live_runs(*(key for key in keys if own_lock(key).is_twin)), 1))
    for runs, limit in limited:
        for crowd in crowds([run for run in runs if not evidence.may_look_dead(run)]):
            if len(crowd) > limit:
                yield f"{names(crowd)} ran at once"


def the_rate_limit_holds(evidence: Evidence) -> Breaches:
    # However short a freeze, it can come between a job's start and its note of that.
    runs = [run for run in evidence.runs_of("rated") if not evidence.freezes(run)]
    for first, too_many in zip(runs, runs[STARTS_PER_WINDOW:], strict=False):
        if too_many.start - first.start < WINDOW_SECONDS:
            yield f"{too_many.key} started in a window that was full"


def break_the_limits() -> None:
    """Find room in every gate."""
    patch("queuety.store.limits.gates.Gate.has_room", return_value=True).start()


GUARANTEE = Guarantee(
    kinds={
        "grouped": Kind(1, 6, batch_of(Grouped)),
        "locked": Kind(1, 3, batch_of(Locked)),
        "own-lock": Kind(0.5, 16, batch_of(own_lock)),
        "rated": Kind(1, 12, batch_of(Rated)),
    },
    rules=[concurrency_limits_hold, the_rate_limit_holds],
    breaks={"limits": break_the_limits},
)
