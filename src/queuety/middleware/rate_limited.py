"""A rate limit on starts, over a sliding window."""

from __future__ import annotations

from queuety.config.backoff import Duration
from queuety.errors import OptionError, RateLimitExceeded
from queuety.jobs.demands import Demand, window_demand
from queuety.middleware.gated import GatedMiddleware, OnLimit
from queuety.support import checks


class RateLimited(GatedMiddleware):
    """Starts in any `window` weigh at most `max`, failures included; per handler unless `key`."""

    _error = RateLimitExceeded

    def __init__(
        self,
        max: int,
        window: Duration,
        key: str | int | None = None,
        cost: int = 1,
        *,
        on_limit: OnLimit = "defer",
    ) -> None:
        super().__init__(key, on_limit)
        self.max = checks.count("the max of RateLimited", max)
        self.window = checks.duration("the window of RateLimited", window, positive=True)
        self.cost = checks.count("the cost of RateLimited", cost)
        if self.cost > self.max:
            raise OptionError(f"RateLimited: a cost of {cost} can never fit a max of {max}")

    def _demand(self, key: str) -> Demand:
        return window_demand(key, self.max, self.window, self.cost)
