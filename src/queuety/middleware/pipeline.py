"""Wrapping a job in its layers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from inspect import iscoroutinefunction
from typing import Any

from queuety.errors import OptionError
from queuety.middleware.attempt import AsyncNext, Next

Layer = Callable[[Any, Any], Any]


def wrap(layers: Sequence[object], innermost: Next) -> Next:
    call = innermost
    for layer in reversed(layers):
        handle = sync_form(layer)
        if handle is None:
            raise OptionError(
                f"the middleware {getattr(layer, '__name__', type(layer).__name__)} is async only, "
                "and cannot wrap a def job: give it a handle(job, next), or make the job async"
            )
        call = partial(_enter, handle, call)
    return call


def wrap_async(layers: Sequence[object], innermost: AsyncNext) -> AsyncNext:
    from queuety.middleware.bridge import run_in_thread  # it imports asyncio

    call = innermost
    for layer in reversed(layers):
        if handle := _async_form(layer):
            call = partial(_enter, handle, call)
        else:
            call = partial(run_in_thread, _entry(layer), call)
    return call


def sync_form(layer: object) -> Layer | None:
    handle = _entry(layer)
    return handle if callable(handle) and not _is_async(handle) else None


def _async_form(layer: object) -> Layer | None:
    handle = _entry(layer)
    return getattr(layer, "ahandle", None) or (handle if _is_async(handle) else None)


def _entry(layer: object) -> Any:
    return getattr(layer, "handle", layer)


def _is_async(handle: object) -> bool:
    return iscoroutinefunction(handle) or iscoroutinefunction(type(handle).__call__)


def _enter(handle: Layer, inner: Next, job: Any) -> Any:
    return handle(job, inner)
