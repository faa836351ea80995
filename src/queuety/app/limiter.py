"""A rate limit that a job takes from by itself, call by call."""

from __future__ import annotations

import os
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from math import inf
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from msgspec.structs import replace

from queuety.config.backoff import Duration
from queuety.errors import OptionError, RateLimitExceeded
from queuety.jobs.demands import Demand, window_demand
from queuety.support import checks
from queuety.support.threads import in_thread

if TYPE_CHECKING:
    from concurrent.futures import Future

    from queuety.core import Core

# The caller acts a little after its permit is written, so the permit lasts a little longer.
_MARGIN = 0.01


class Limiter:
    """A sliding window that all processes share, from `app.limiter`."""

    def __init__(self, core: Core, key: str | int, most: int, window: Duration) -> None:
        self._core = core
        self._key = checks.key("the key of a limiter", key)
        self._most = checks.count("the max of a limiter", most)
        self._window = checks.duration("the window of a limiter", window, positive=True)

    def acquire(self, cost: int = 1, timeout: Duration | None = None) -> None:
        """Wait for room in the window. After `timeout`, raise `RateLimitExceeded`."""
        from concurrent.futures import wait

        demand, patience = self._terms(cost, timeout)
        pauses = self._pauses(demand, patience, time.monotonic())
        with _queued((os.getpid(), self._core, demand.gate)) as caller_ahead:
            if caller_ahead:
                wait([caller_ahead], patience)
            for pause in pauses:
                time.sleep(pause)

    async def aacquire(self, cost: int = 1, timeout: Duration | None = None) -> None:
        """`acquire`, without blocking the event loop."""
        import asyncio

        demand, patience = self._terms(cost, timeout)
        pauses = self._pauses(demand, patience, time.monotonic())
        # Each event loop queues its callers apart from the others. A blocking `acquire` may have
        # stalled another loop, and nobody here should wait for a caller on that one.
        with _queued((os.getpid(), self._core, demand.gate, asyncio.get_running_loop())) as ahead:
            if ahead:
                await asyncio.wait([asyncio.wrap_future(ahead)], timeout=patience)
            while (pause := await in_thread(lambda: next(pauses, None))) is not None:
                await asyncio.sleep(pause)

    def _terms(self, cost: int, timeout: Duration | None) -> tuple[Demand, float | None]:
        if checks.count("cost", cost) > self._most:
            raise OptionError(f"a cost of {cost} can never fit a limit of {self._most}")
        patience = None if timeout is None else checks.duration("timeout", timeout)
        demand = window_demand(self._key, self._most, self._window, cost)
        return replace(demand, lease=self._window + _MARGIN), patience

    def _pauses(self, demand: Demand, patience: float | None, since: float) -> Iterator[float]:
        give_up_at = inf if patience is None else since + patience
        while (wait := self._core.store.take_from_window(demand)) is not None:
            if (left := give_up_at - time.monotonic()) <= 0:
                raise RateLimitExceeded(
                    f"no room in the rate limit {self._key!r} within {patience:g} s"
                )
            yield min(max(wait, 0.002), self._window, left, 1)


_last_caller: WeakValueDictionary[Hashable, Future[None]] = WeakValueDictionary()


@contextmanager
def _queued(key: Hashable) -> Iterator[Future[None] | None]:
    """Queue the callers that share `key`, so that only one at a time polls the database.

    Gives a future that is done when the caller ahead has finished, or None if there is none.
    """
    from concurrent.futures import Future

    mine: Future[None] = Future()
    mine.set_running_or_notify_cancel()  # so that the caller behind cannot cancel it
    ahead, _last_caller[key] = _last_caller.get(key), mine
    try:
        yield ahead
    finally:
        if ahead:  # it may be there still, if this caller has given up
            ahead.add_done_callback(lambda _: mine.set_result(None))
        else:
            mine.set_result(None)
