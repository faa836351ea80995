"""Queuety's durable functions."""

from benchmarks.stamps import stamp
from queuety import Run, durable

DAY = 86_400


def step(slot: int) -> int:
    stamp(str(slot))
    return slot + 1


@durable
async def counting(run: Run, slot: int, steps: int) -> int:
    for _ in range(steps):
        slot = await run.step(step, slot)
    return slot


@durable
async def awaiting_approval(run: Run, slot: int) -> None:
    stamp(str(slot))
    await run.wait_for_signal("approve", timeout=DAY)
