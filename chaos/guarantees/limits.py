"""Concurrency groups, locks and rate limits."""

from unittest.mock import patch

from chaos.evidence import Evidence, crowds, names
from chaos.guarantee import Breaches, Guarantee, Kind, batch_of
from chaos.jobs import Plain, Slow
from queuety.middleware import WithoutOverlapping

GROUP_LIMIT = 2
STARTS_PER_WINDOW, WINDOW_SECONDS = 100, 1


class Grouped(Slow):
    concurrency_group = "group"
    concurrency_limit = GROUP_LIMIT


class Locked(Slow):
    def middleware(self) -> list[object]:
        return [WithoutOverlapping("lock", on_limit="defer")]


class Rated(Plain):
    rate_limit = (STARTS_PER_WINDOW, WINDOW_SECONDS)


def concurrency_limits_hold(evidence: Evidence) -> Breaches:
    for kind, limit in (("grouped", GROUP_LIMIT), ("locked", 1)):
        for crowd in crowds([r for r in evidence.runs_of(kind) if not evidence.may_look_dead(r)]):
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
        "rated": Kind(1, 12, batch_of(Rated)),
    },
    rules=[concurrency_limits_hold, the_rate_limit_holds],
    breaks={"limits": break_the_limits},
)
