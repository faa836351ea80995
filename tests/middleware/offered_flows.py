"""Workflows whose steps take the locks of `locked_jobs.Order`."""

from harness.diary import note
from queuety import Run, durable
from queuety.middleware import WithoutOverlapping
from tests.middleware.locked_jobs import Order


class Ship:
    """A twin of order 100."""

    tries = 1
    on_limit = "skip"

    def middleware(self):
        return [WithoutOverlapping("a/order 100", on_limit=self.on_limit)]

    def handle(self, state):
        note("shipped")
        return {"shipped": True}


class ShipOrFail(Ship):
    on_limit = "fail"


@durable
async def order_twice(run: Run, number: int) -> str:
    await run.step(Order("a", number))
    await run.gather(run.step(Order("a", number, pause=0.01)), run.step(Order("a", number)))
    return "done"
