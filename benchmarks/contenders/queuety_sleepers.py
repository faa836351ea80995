"""Jobs that wait 10 ms, as on a call to another service, each with one feature on."""

from hashlib import sha256

from benchmarks.contenders.queuety_jobs import Napping
from queuety.middleware import RateLimited, WithoutOverlapping


class LockedNap(Napping):
    def middleware(self) -> list[WithoutOverlapping]:
        return [WithoutOverlapping(self.text.strip())]


class DigestLockedNap(Napping):
    """No claim can tell its key from its payload, so each job has to ask for its lock."""

    def middleware(self) -> list[WithoutOverlapping]:
        return [WithoutOverlapping(sha256(self.text.encode()).hexdigest())]


class RateLimitedNap(Napping):
    def middleware(self) -> list[RateLimited]:
        return [RateLimited(1_000_000, 60)]


class SingleTryNap(Napping):
    tries = 1
