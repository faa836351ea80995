"""A run that kills its executor, or its whole worker, once at each point that it passes."""

import os
import signal
import time
from pathlib import Path

from harness.diary import VARIABLE, note
from queuety import Run, current_job, durable


def die_once(victim: str, point: str) -> None:
    mark = Path(f"{os.environ[VARIABLE]}.{point}")
    if not mark.exists():
        mark.touch()
        note("killed", point=point)
        if victim == "worker":
            time.sleep(600)  # the test kills it
        os.kill(os.getpid(), signal.SIGKILL)


def work(victim: str, name: str) -> tuple[int, int]:
    """Its result differs from attempt to attempt, so that a mix-up would show."""
    die_once(victim, f"in {name}")
    note("worked", name=name)
    return current_job().id, current_job().attempt


@durable
async def shipment(run: Run, victim: str) -> tuple[int, int]:
    return await run.step(work, victim, "ship")


@durable
async def order(run: Run, victim: str) -> list[tuple[int, int]]:
    try:
        die_once(victim, "at the start")
        results = [await run.step(work, victim, "charge")]
        die_once(victim, "after a step")
        results += await run.gather(run.step(work, victim, "pack"), run.call(shipment, victim))
        die_once(victim, "after a gather")
        await run.wait_for_signal("delivered")
        die_once(victim, "after a signal")
        return results
    finally:
        await run.step(work, victim, "close")


def hold() -> None:
    note("holding")
    try:
        time.sleep(600)
    finally:
        note("stopped")


def release() -> None:
    note("released")


@durable
async def booking(run: Run) -> None:
    try:
        await run.sleep(0.1)
        await run.step(hold)
    finally:
        await run.step(release)


def add(total: int, number: int) -> int:
    return total + number


@durable
async def summing(run: Run, count: int) -> int:
    total = 0
    for number in range(count):
        total = await run.step(add, total, number)
        total += sum(await run.gather(run.step(add, 0, 1), run.step(add, 0, -1)))
    return total


@durable
async def parked(run: Run) -> None:
    try:
        await run.wait_for_signal("never")
    finally:
        await run.step(release)
