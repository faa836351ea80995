"""A time limit on part of the onion."""

from __future__ import annotations

from typing import Any

from queuety import checks
from queuety.jobs.backoff import Duration
from queuety.middleware.attempt import AsyncNext, Next, this_attempt


class Timeout:
    """Limits what is inside it, in place of `max_execution_time`; a tighter `timeout` wins."""

    def __init__(self, seconds: Duration) -> None:
        self.seconds = checks.duration("the seconds of Timeout", seconds, positive=True)

    def handle(self, job: Any, next: Next) -> Any:
        with this_attempt().time_limit(self.seconds):
            return next(job)

    async def ahandle(self, job: Any, next: AsyncNext) -> Any:
        with this_attempt().time_limit(self.seconds):
            return await next(job)
