"""A chain's catch handler: a class with `handle`, or a function, of (), (job) or (job, error)."""

from __future__ import annotations

from collections.abc import Callable
from inspect import Parameter, ismethod
from typing import Any

from queuety.errors import OptionError
from queuety.jobs.names import importable_name
from queuety.jobs.signatures import accepts, method_accepts
from queuety.support.annotations import signature


def catch_name(handler: Callable[..., Any]) -> str:
    name = importable_name("a catch handler", handler)
    if ismethod(handler) and not isinstance(handler.__self__, type):
        raise OptionError(f"the catch handler {name} belongs to an object that no worker has")
    if isinstance(handler, type):
        if not hasattr(handler, "handle"):
            raise OptionError(f"the catch handler {name} has no handle() method")
        if not accepts(handler, 0):
            raise OptionError(
                f"the catch handler {name} is built with no arguments, yet needs some"
            )
        fits = any(method_accepts(handler, "handle", count) for count in range(3))
    else:
        fits = any(accepts(handler, count) for count in range(3))
    if not fits:
        raise OptionError(f"the catch handler {name} must take (), (job) or (job, error)")
    return name


def call_catch(handler: Any, job: Callable[[], object], error: BaseException) -> Any:
    handle = handler().handle if isinstance(handler, type) else handler
    parameters = signature(handle).parameters.values()
    wanted = sum(2 if one.kind is one.VAR_POSITIONAL else _is_positional(one) for one in parameters)
    return handle(*(job(), error)[:wanted]) if wanted else handle()


def _is_positional(parameter: Parameter) -> bool:
    return parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
