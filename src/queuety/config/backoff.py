"""How long a failed job waits before its next attempt."""

from __future__ import annotations

import random
from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated, TypeAlias

import msgspec

from queuety.support import checks

_STRATEGIES = ("exponential", "linear", "fixed")


class Backoff(msgspec.Struct, frozen=True):
    """Any backoff form, with jitter: `Backoff("exponential", jitter=0.2)` adds up to 20%."""

    delays: str | float | Annotated[Sequence[float], msgspec.Meta(min_length=1)]
    jitter: float = 0

    @classmethod
    def parse(cls, what: str, value: object) -> Backoff:
        """Check any backoff form. `what` names it in an error."""
        delays, jitter = (value.delays, value.jitter) if isinstance(value, cls) else (value, 0)
        if not isinstance(jitter, int | float) or not 0 <= jitter <= 1:
            raise checks.refusal(f"the jitter of {what}", "between 0 and 1", jitter)
        if isinstance(delays, str):
            return cls(checks.choice(what, delays, _STRATEGIES), jitter)
        if not isinstance(delays, Sequence) or isinstance(delays, bytes):
            return cls(checks.duration(what, delays), jitter)
        if not 0 < len(delays) <= 1000:
            raise checks.refusal(what, "a sequence of 1 to 1000 delays", delays)
        return cls(tuple(checks.duration(f"each delay of {what}", one) for one in delays), jitter)

    def after(self, attempt: int) -> float:
        """Seconds to wait once attempt number `attempt` has failed."""
        return self._plain(attempt) * (1 + self.jitter * random.random())

    def _plain(self, attempt: int) -> float:
        if isinstance(self.delays, str):
            exponential = min(2.0 ** min(attempt, 12), 3600)
            return {"exponential": exponential, "linear": 5.0 * attempt}.get(self.delays, 5.0)
        if isinstance(self.delays, Sequence):
            return float(self.delays[min(attempt, len(self.delays)) - 1])
        return self.delays


Duration: TypeAlias = float | timedelta
BackoffForm: TypeAlias = str | Duration | Sequence[Duration] | Backoff
