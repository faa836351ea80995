"""The whole body of every contender's job: noting when it ran, in memory shared with the runner.

Each job has a slot of its own, so a stamp takes no lock and no system call, and an empty slot
shows a job that never ran. Workers import this module, so it must stay light.
"""

import mmap
import os
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PATH_VARIABLE = "BENCHMARK_STAMPS"
PAYLOAD_BYTES = 100
STEPS_A_RUN = 10  # A workflow's steps stamp consecutive slots.
NAP_SECONDS = 0.01
GROUPS, GROUP_LIMIT = 50, 4
SCHEDULES = 500


def payloads(count: int) -> Iterator[str]:
    """Each is its job's slot number, padded to the same size."""
    return (str(slot).ljust(PAYLOAD_BYTES) for slot in range(count))


def stamp(payload: str | bytes) -> None:
    _slots()[int(payload)] = time.monotonic()  # One clock for every process on the machine.


def nap(payload: str | bytes) -> None:
    time.sleep(NAP_SECONDS)
    stamp(payload)


def group_of(payload: str) -> str:
    return f"group-{int(payload) % GROUPS}"


@cache
def _slots() -> "memoryview[float]":
    with Path(os.environ[PATH_VARIABLE]).open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("d")
