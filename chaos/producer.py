"""`python -m chaos.producer SEED JOBS_A_SECOND` dispatches mixed work until it is killed.

A unit is what one call writes. It is noted before the call, and again if the call returns.
"""

import itertools
import os
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from chaos import jobs
from chaos.log import note
from queuety import DatabaseError, Job, Queuety

CATCH_UP_SECONDS = 2  # after a start or a stall, which makes for bursts

Write = Callable[[Queuety, list[str]], object]


class Kind(NamedTuple):
    weight: float
    size: int
    write: Write


def _batch_of(job: Callable[[str], Job]) -> Write:
    return lambda app, keys: app.batch(map(job, keys))


def _tracked_batch(app: Queuety, keys: list[str]) -> object:
    return app.create_batch(map(jobs.Plain, keys[:-1])).then(jobs.Plain(keys[-1])).dispatch()


def _workflow(app: Queuety, keys: list[str]) -> object:
    steps = app.workflow("chaos").then(jobs.plan).for_each("items", jobs.double, "doubled")
    state = {"unit": keys[0].rpartition("/")[0], "size": len(keys)}
    return steps.then(jobs.publish).dispatch(state)


KINDS = {
    "plain": Kind(1, 150, _batch_of(jobs.Plain)),
    "single": Kind(4, 1, lambda app, keys: app.dispatch(jobs.Plain(keys[0]))),
    "delayed": Kind(
        1, 1, lambda app, keys: app.dispatch(jobs.Plain(keys[0]), delay=jobs.DELAY_SECONDS)
    ),
    "slow": Kind(1, 1, lambda app, keys: app.dispatch(jobs.Slow(keys[0], 0.1))),
    "async": Kind(1, 5, _batch_of(jobs.Awaited)),
    "once": Kind(1, 4, _batch_of(jobs.Once)),
    "grouped": Kind(1, 6, _batch_of(jobs.Grouped)),
    "locked": Kind(1, 3, _batch_of(jobs.Locked)),
    "rated": Kind(1, 12, _batch_of(jobs.Rated)),
    "flaky": Kind(1, 3, _batch_of(jobs.Flaky)),
    "doomed": Kind(1, 1, _batch_of(jobs.Doomed)),
    "overrunning": Kind(0.3, 1, lambda app, keys: app.dispatch(jobs.Overrunning(keys[0], 30))),
    "chain": Kind(2, 4, lambda app, keys: app.chain(map(jobs.Plain, keys)).dispatch()),
    "batch": Kind(1, 20, _tracked_batch),
    "workflow": Kind(1, 7, _workflow),
}


def dispatch_unit(app: Queuety, unit: str, size: int, write: Write) -> None:
    note("offer", unit, size)
    with suppress(DatabaseError):
        write(app, [f"{unit}/{position}" for position in range(size)])
        note("ack", unit, size)


def produce(seed: int, rate: float) -> None:
    choices, weights = random.Random(seed), [kind.weight for kind in KINDS.values()]
    next_at = 0.0
    with Queuety() as app:
        for number in itertools.count():
            [name] = choices.choices(list(KINDS), weights)
            _, size, write = KINDS[name]
            next_at = max(next_at, time.monotonic() - CATCH_UP_SECONDS) + size / rate
            dispatch_unit(app, f"{name}/{os.getpid()}.{number}", size, write)
            time.sleep(max(0, next_at - time.monotonic()))


if __name__ == "__main__":
    produce(int(sys.argv[1]), float(sys.argv[2]))
