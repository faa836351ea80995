"""A time limit on part of the onion."""

from __future__ import annotations

from typing import Any

from queuety.config.backoff import Duration
from queuety.middleware.attempt import AsyncNext, Next, this_attempt
from queuety.support import checks


class Timeout:
    """Limits what is inside it, in place of `max_execution_time`; a tighter `timeout` wins."""

    def __init__(self, seconds: Duration) -> None:
        self.seconds = checks.duration("the seconds of Timeout", seconds, positive=True)

    def handle(self, job: Any, next: Next) -> Any:
        """Call `next`, and stop it when the time is up."""
        with this_attempt().time_limit(self.seconds):
            return next(job)

    async def ahandle(self, job: Any, next: AsyncNext) -> Any:
        """`handle`, for an async job."""
        with this_attempt().time_limit(self.seconds):
            return await next(job)
