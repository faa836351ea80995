"""Jobs that wait 10 ms, as on a call to another service, each with one feature on."""

from benchmarks.contenders.queuety_jobs import Napping
from queuety.middleware import RateLimited, WithoutOverlapping


class LockedNap(Napping):
    def middleware(self) -> list[WithoutOverlapping]:
        return [WithoutOverlapping(self.text.strip())]


class RateLimitedNap(Napping):
    def middleware(self) -> list[RateLimited]:
        return [RateLimited(1_000_000, 60)]


class SingleTryNap(Napping):
    tries = 1
