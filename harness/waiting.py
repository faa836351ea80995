"""Waiting on a condition, so that no test depends on how fast the machine is."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def wait_until(condition: Callable[[], T], timeout: float = 60) -> T:
    """The condition's first true value. The timeout is only there to end a test that has failed."""
    give_up_at, pause = time.monotonic() + timeout, 0.005
    while not (value := condition()):
        if time.monotonic() > give_up_at:
            raise AssertionError(f"the condition was still false after {timeout} s")
        time.sleep(pause)
        pause = min(pause * 1.3, 0.1)
    return value
