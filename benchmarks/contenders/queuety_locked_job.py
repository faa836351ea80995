"""Apart from the other jobs, so that only the workers that run it load the middleware."""

from benchmarks.contenders.queuety_jobs import NoOp
from queuety.middleware import WithoutOverlapping


class Locked(NoOp):
    def middleware(self) -> list[WithoutOverlapping]:
        # A key each, so that this measures what a lock costs and not the wait for one.
        return [WithoutOverlapping(self.text.strip())]
