"""Wrapping a job in its layers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from inspect import CORO_CREATED, getcoroutinestate, iscoroutinefunction
from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import Any

from queuety.errors import OptionError
from queuety.middleware.attempt import AsyncNext, Next

Layer = Callable[[Any, Any], Any]


def wrap(layers: Sequence[object], innermost: Next) -> Next:
    call = innermost
    for layer in reversed(layers):
        if sync_form(layer) is None:
            raise OptionError(
                f"the middleware {_name(layer)} is async only, "
                "and cannot wrap a def job: give it a handle(job, next), or make the job async"
            )
        call = partial(_enter, layer, inner=call)
    return call


def wrap_async(layers: Sequence[object], innermost: AsyncNext) -> AsyncNext:
    call = innermost
    for layer in reversed(layers):
        if _async_form(layer):
            call = partial(_enter_async, layer, _async_form(layer), call)
        else:
            call = partial(_enter_async, layer, partial(_enter_in_thread, layer), call)
    return call


def sync_form(layer: object) -> Layer | None:
    handle = _entry(layer)
    return handle if callable(handle) and not _is_async(handle) else None


def _async_form(layer: object) -> Any:
    handle = _entry(layer)
    return getattr(layer, "ahandle", None) or (handle if _is_async(handle) else None)


def _entry(layer: object) -> Any:
    return getattr(layer, "handle", layer)


def _is_async(handle: object) -> bool:
    return iscoroutinefunction(handle) or iscoroutinefunction(type(handle).__call__)


def _name(layer: object) -> str:
    return getattr(layer, "__name__", type(layer).__name__)


# Not calling `next` skips the job. These functions raise if a mistake would skip it.


def _enter(layer: object, job: Any, inner: Next, *, can_await: bool = False) -> Any:
    called = False

    def next(job: Any) -> Any:
        nonlocal called
        called = True
        return inner(job)

    result = _entry(layer)(job, next)
    if can_await and isinstance(result, CoroutineType):
        return result
    if not called and isinstance(result, CoroutineType | GeneratorType | AsyncGeneratorType):
        if isinstance(result, CoroutineType):
            result.close()
        raise OptionError(
            f"the middleware {_name(layer)} gave back a {type(result).__name__} and ran nothing: "
            "it must call next(job) itself, and an async one must be declared with async def"
        )
    return result


async def _enter_in_thread(layer: object, job: Any, inner: AsyncNext) -> Any:
    """A layer that looks sync may be an async one behind a plain decorator."""
    from queuety.middleware.sync_bridge import run_in_thread  # it imports asyncio

    result = await run_in_thread(partial(_enter, layer, can_await=True), inner, job)
    return await result if isinstance(result, CoroutineType) else result


async def _enter_async(layer: object, handle: Layer, inner: AsyncNext, job: Any) -> Any:
    calls: list[Any] = []

    def next(job: Any) -> Any:
        calls.append(inner(job))
        return calls[-1]

    result = await handle(job, next)
    if forgotten := [call for call in calls if getcoroutinestate(call) == CORO_CREATED]:
        for call in forgotten:
            call.close()
        raise OptionError(f"the middleware {_name(layer)} called next(job) without awaiting it")
    return result
