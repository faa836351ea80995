"""Waiting for the database without blocking an event loop."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


async def in_thread(call: Callable[[], T]) -> T:
    import asyncio  # loaded already by whoever awaits this, and slow for everybody else

    return await asyncio.to_thread(call)
