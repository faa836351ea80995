"""Holds, placed by a producer or by a job. Each unit is a concurrency group of one."""

import random
from collections.abc import Iterable
from itertools import pairwise
from unittest.mock import patch

from chaos.evidence import CLOCK_ROUNDING, Evidence
from chaos.guarantee import Breaches, Guarantee, Kind, Pauses
from chaos.jobs import Plain, Slow, run_of, unit_of
from chaos.log import called, is_first_time
from queuety import Defer, Job, Queuety

DELAY, HOLD = 0.2, 1


class Refused(Plain):
    def handle(self) -> None:
        with run_of(self.key):
            if is_first_time(self.key):
                raise Defer(HOLD, hold=unit_of(self.key))


def _dispatch(app: Queuety, unit: str, jobs: Iterable[Job]) -> None:
    pending = (app.pending(job).concurrency_group(unit, 1) for job in jobs)
    app.batch(job.delay(DELAY).with_priority("high") for job in pending)


def _held(app: Queuety, keys: list[str]) -> Pauses:
    unit = unit_of(keys[0])
    _dispatch(app, unit, (Slow(key, 0.02) for key in keys))
    yield random.uniform(0, 1.3 * DELAY)
    called("hold", unit, lambda: app.hold(unit, HOLD))
    yield random.uniform(0.5, 1.5) * HOLD
    called("release", unit, lambda: app.release_hold(unit))


def _refused(app: Queuety, keys: list[str]) -> None:
    _dispatch(app, unit_of(keys[0]), [Refused(keys[0]), *map(Slow, keys[1:])])


def a_hold_keeps_jobs_from_starting(evidence: Evidence) -> Breaches:
    for unit, keys in evidence.units("held"):
        hold, *releases = evidence.calls.get(unit) or [None]
        if hold and hold.has_returned:
            until = min([hold.start + HOLD - CLOCK_ROUNDING, *(call.start for call in releases)])
            started = [run for run in evidence.live_runs(*keys) if hold.end < run.start < until]
            # Once they are due, one may have been claimed already.
            if len(started) > (hold.end > evidence.offered_at[unit] + DELAY - CLOCK_ROUNDING):
                yield f"{len(started)} jobs of {unit} started during its hold"
    for _, keys in evidence.units("refused"):
        runs = evidence.live_runs(*keys)
        for run, following in pairwise(runs):
            is_early = following.start < run.last_seen + HOLD - CLOCK_ROUNDING
            if run.has_deferred and is_early and not evidence.blows_to(run, following.start):
                yield f"{following.key} started during the hold that {run.key} raised"


def break_holds() -> None:
    """Store none."""
    patch("queuety.store.limits.holds.place").start()


GUARANTEE = Guarantee(
    kinds={"held": Kind(0.3, 6, _held), "refused": Kind(0.3, 4, _refused)},
    rules=[a_hold_keeps_jobs_from_starting],
    breaks={"holds": break_holds},
)
