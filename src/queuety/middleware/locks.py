"""One attempt at a time per key. A lock ends with its attempt, however that ends."""

from __future__ import annotations

from queuety.config.backoff import Duration
from queuety.errors import LockHeld
from queuety.jobs.demands import Demand, gate_key
from queuety.middleware.gated import GatedMiddleware, OnLimit
from queuety.support import checks


class UniqueJob(GatedMiddleware):
    """One at a time per `key`, which is by default the job's class or handler."""

    _error = LockHeld

    def __init__(self, key: str | int | None = None, *, on_limit: OnLimit = "skip") -> None:
        super().__init__(key, on_limit)

    def _demand(self, key: str) -> Demand:
        return Demand(gate_key("lock", key), 1)


class WithoutOverlapping(GatedMiddleware):
    """One at a time per `key`, with a lock that also ends after `release_after`, if given."""

    _error = LockHeld

    def __init__(
        self, key: str | int, release_after: Duration | None = None, *, on_limit: OnLimit = "skip"
    ) -> None:
        super().__init__(checks.key("the key of WithoutOverlapping", key), on_limit)
        self.release_after = (
            None
            if release_after is None
            else checks.duration("release_after", release_after, positive=True)
        )

    def _demand(self, key: str) -> Demand:
        return Demand(gate_key("lock", key), 1, lease=self.release_after)
