"""A step that spends, and then waits to be let go."""

from harness.diary import note, wait_for_signal
from queuety import current_job, durable


def think(state):
    current_job().spend(30)
    note("thinking")
    wait_for_signal("go on")
    current_job().spend(5)


@durable(max_cost_units=100)
async def thinker(run):
    await run.step(think, {})
