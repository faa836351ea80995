"""`python -m chaos.producer SEED JOBS_A_SECOND` dispatches mixed work until it is killed.

A unit is what one call writes. It is noted before the call, and again if the call returns.
"""

import itertools
import os
import random
import sched
import sys
import time
from collections.abc import Generator
from contextlib import suppress

from chaos import guarantees, sabotage
from chaos.guarantee import Kind, Pauses
from chaos.log import note
from queuety import DatabaseError, Queuety

CATCH_UP_SECONDS = 2  # after a start or a stall, which makes for bursts


class Producer:
    """Takes each unit through its steps, and goes on with others during its pauses."""

    def __init__(self, app: Queuety) -> None:
        self._app = app
        self._steps = sched.scheduler()
        self._numbers = itertools.count()

    def offer(self, name: str, kind: Kind) -> None:
        self._step(self._course(f"{name}/{os.getpid()}.{next(self._numbers)}", kind))

    def finish(self) -> None:
        self._steps.run()

    def produce(self, seed: int, rate: float) -> None:
        self._step(self._mix(random.Random(seed), rate))
        self.finish()

    def _mix(self, choices: random.Random, rate: float) -> Pauses:
        kinds = guarantees.kinds()
        names, weights = list(kinds), [kind.weight for kind in kinds.values()]
        next_at, now = 0.0, time.monotonic()
        # Not seeded, or a producer that is often restarted would repeat the same first seconds.
        not_before = {name: now + random.uniform(0, kinds[name].seconds_apart) for name in names}
        while True:
            [name], now = choices.choices(names, weights), time.monotonic()
            if now >= not_before[name]:
                not_before[name] = now + kinds[name].seconds_apart
                next_at = max(next_at, now - CATCH_UP_SECONDS) + kinds[name].size / rate
                self.offer(name, kinds[name])
            yield max(0, next_at - time.monotonic())

    def _course(self, unit: str, kind: Kind) -> Pauses:
        note("offer", unit, kind.size)
        with suppress(DatabaseError):
            written = kind.write(self._app, [f"{unit}/{place}" for place in range(kind.size)])
            pauses = written if isinstance(written, Generator) else iter(())
            pause = next(pauses, 0)
            note("ack", unit, 0 if kind.may_not_run else kind.size)
            yield pause
            yield from pauses

    def _step(self, course: Pauses) -> None:
        if (pause := next(course, None)) is not None:
            self._steps.enter(pause, 0, self._step, (course,))


if __name__ == "__main__":
    sabotage.apply()
    with Queuety() as app:
        Producer(app).produce(int(sys.argv[1]), float(sys.argv[2]))
