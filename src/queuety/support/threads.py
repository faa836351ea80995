"""Crossing between sync and async code."""

from collections.abc import Awaitable, Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
S = TypeVar("S")
T = TypeVar("T")


async def in_thread(call: Callable[[], T]) -> T:
    import asyncio  # loaded already by whoever awaits this, and slow for everybody else

    return await asyncio.to_thread(call)


async def sleep_through(pauses: Iterator[float]) -> None:
    """Sleep for each of these times. Finding the next may block, so a thread does it."""
    import asyncio

    while (pause := await in_thread(lambda: next(pauses, None))) is not None:
        await asyncio.sleep(pause)


def run_to_end(awaitable: Awaitable[T]) -> T:
    """Await it from sync code, on an event loop of its own."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor
    from contextvars import copy_context

    async def wait() -> T:
        return await awaitable

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # this thread's loop is busy with our caller
        with ThreadPoolExecutor(1) as thread:
            context = copy_context()
            return thread.submit(lambda: context.run(asyncio.run, wait())).result()
    return asyncio.run(wait())


def async_twin(
    method: Callable[Concatenate[S, P], T],
) -> Callable[Concatenate[S, P], Coroutine[Any, Any, T]]:
    """The method to await in place of a blocking one, as in `aretry = async_twin(retry)`."""
    name = method.__name__

    @wraps(method)
    async def twin(self: S, /, *args: P.args, **kwargs: P.kwargs) -> T:
        # By name, so that a subclass's override counts for both.
        bound: Callable[P, T] = getattr(self, name)
        return await in_thread(lambda: bound(*args, **kwargs))

    twin.__name__ = f"a{name}"
    twin.__qualname__ = method.__qualname__.removesuffix(name) + twin.__name__
    twin.__doc__ = f"`{name}`, without blocking the event loop."
    return twin
