"""Finding out at once whether we could call a user's function, and not at its first job."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from queuety.serialization.errors import Fault
from queuety.serialization.parameters import resolve_in_function
from queuety.support.annotations import signature


def accepts(function: Callable[..., Any], count: int, keywords: Iterable[str] = ()) -> bool:
    """Whether it can be called with `count` positional arguments, and these keywords."""
    try:
        # A decorator may supply arguments of its own, so only the outermost signature counts.
        declared = signature(function, follow_wrapped=False)
    except ValueError:  # a C function with no signature
        return True
    except TypeError:  # not callable
        return False
    try:
        declared.bind(*[None] * count, **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


def method_accepts(cls: type, name: str, count: int) -> bool:
    """The same for a method, once `cls` has been built."""
    method = inspect.getattr_static(cls, name, None)
    # Other descriptors cannot be inspected, so accept them.
    return not inspect.isfunction(method) or accepts(method, count + 1)


def parameter_unfit_for_dict(function: object) -> str | None:
    """The name of a function's first parameter, if its annotation rules out a dict."""
    if not inspect.isfunction(function):
        return None
    # Only the outermost signature counts, as a decorator may make something else of the dict.
    first = next(iter(signature(function, follow_wrapped=False).parameters.values()), None)
    if first is None or first.annotation is first.empty:
        return None
    try:
        annotation = resolve_in_function(first.annotation, function)
    except Fault:
        return None
    return None if _may_be_dict(annotation) else first.name


def _may_be_dict(annotation: object) -> bool:
    origin = get_origin(annotation) or annotation
    if origin is Annotated:
        return _may_be_dict(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return any(map(_may_be_dict, get_args(annotation)))
    if origin is Any or not isinstance(origin, type) or getattr(origin, "_is_protocol", False):
        return True
    return issubclass(origin, dict) or issubclass(dict, origin)
