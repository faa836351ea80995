"""What a claim sets aside for a job, because its handler's middleware usually asks for it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from queuety.jobs.demands import Demand
from queuety.jobs.lock_patterns import LockPattern


@dataclass(frozen=True)
class Offers:
    windows: Mapping[str, tuple[Demand, ...]] = field(default_factory=dict)  # by handler
    locks: Mapping[str, LockPattern] = field(default_factory=dict)  # likewise

    @property
    def handlers(self) -> set[str]:
        return {*self.windows, *self.locks}

    def to(self, handler: str, payload: object) -> tuple[Demand, ...]:
        windows, pattern = self.windows.get(handler, ()), self.locks.get(handler)
        lock = pattern and pattern.lock_for(payload)
        return (*windows, lock) if lock else windows
