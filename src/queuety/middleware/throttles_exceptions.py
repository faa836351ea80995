"""A circuit breaker: after too many exceptions, jobs wait until they decay."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

from queuety.errors import Defer, ExceptionsThrottled, JobInterrupted
from queuety.jobs.demands import Demand, gate_key
from queuety.middleware.attempt import Parked, SupervisedAttempt
from queuety.middleware.gated import GatedMiddleware, OnLimit
from queuety.support import checks


class ThrottlesExceptions(GatedMiddleware):
    """After `max_attempts` exceptions, no call until `decay_minutes` pass with no new one."""

    _error = ExceptionsThrottled

    def __init__(
        self,
        max_attempts: int = 10,
        decay_minutes: float | timedelta = 10,
        key: str | int | None = None,
        *,
        on_limit: OnLimit = "fail",
    ) -> None:
        super().__init__(key, on_limit)
        self.max_attempts = checks.count("max_attempts of ThrottlesExceptions", max_attempts)
        decay = checks.duration("decay_minutes", decay_minutes, positive=True)
        self.decay_minutes = decay / 60 if isinstance(decay_minutes, timedelta) else decay

    def _demand(self, key: str) -> Demand:
        decay = self.decay_minutes * 60
        return Demand(gate_key("throttle", key), self.max_attempts, lease=decay, probe=True)

    @contextmanager
    def _watching(self, attempt: SupervisedAttempt, demand: Demand) -> Iterator[None]:
        try:
            yield
        except (Defer, Parked, JobInterrupted, ExceptionsThrottled):
            raise
        except BaseException:
            attempt.strike(demand)
            raise
        attempt.check_deadline(monotonic())  # the job may have swallowed its timeout
        if attempt.stop and not isinstance(attempt.stop_error(), JobInterrupted):
            attempt.strike(demand)
