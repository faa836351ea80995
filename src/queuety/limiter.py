"""A rate limit that a job takes from by itself, call by call."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from queuety import checks, store
from queuety.errors import OptionError, RateLimitExceeded
from queuety.jobs.backoff import Duration
from queuety.jobs.demands import window_demand
from queuety.threads import in_thread

if TYPE_CHECKING:
    from queuety.core import Core

# The caller acts a little after its permit is written, so the permit lasts a little longer.
_MARGIN = 0.01


class Limiter:
    def __init__(self, core: Core, key: str | int, most: int, window: Duration) -> None:
        self._core = core
        self._key = checks.key("the key of a limiter", key)
        self._most = checks.count("the max of a limiter", most)
        self._window = checks.duration("the window of a limiter", window, positive=True)

    def acquire(self, cost: int = 1, timeout: Duration | None = None) -> None:
        """Wait for room in the window. After `timeout`, raise `RateLimitExceeded`."""
        for pause in self._pauses(cost, timeout):
            time.sleep(pause)

    async def aacquire(self, cost: int = 1, timeout: Duration | None = None) -> None:
        import asyncio

        pauses = self._pauses(cost, timeout)
        while (pause := await in_thread(lambda: next(pauses, None))) is not None:
            await asyncio.sleep(pause)

    def _pauses(self, cost: int, timeout: Duration | None) -> Iterator[float]:
        if checks.count("cost", cost) > self._most:
            raise OptionError(f"a cost of {cost} can never fit a limit of {self._most}")
        patience = float("inf") if timeout is None else checks.duration("timeout", timeout)
        give_up_at = time.monotonic() + patience
        demand = window_demand(self._key, self._most, self._window, cost)
        demand = replace(demand, lease=self._window + _MARGIN)
        while (wait := self._core.store.write(store.requests.take_from_window, demand)) is not None:
            if (left := give_up_at - time.monotonic()) <= 0:
                raise RateLimitExceeded(
                    f"no room in the rate limit {self._key!r} within {patience:g} s"
                )
            yield min(max(wait, 0.002), self._window, left, 1)
