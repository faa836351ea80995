"""Finding out at once whether we could call a user's function, and not at its first job."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any


def accepts(function: Callable[..., Any], count: int) -> bool:
    """Whether it can be called with `count` positional arguments."""
    try:
        # A decorator may supply arguments of its own, so only the outermost signature counts.
        signature = inspect.signature(function, follow_wrapped=False)
    except ValueError:  # written in C, and silent about it
        return True
    try:
        signature.bind(*[None] * count)
    except TypeError:
        return False
    return True


def method_accepts(cls: type, name: str, count: int) -> bool:
    """The same for a method, once `cls` has been built."""
    method = inspect.getattr_static(cls, name, None)
    # Any other kind of descriptor gets the benefit of the doubt.
    return not inspect.isfunction(method) or accepts(method, count + 1)
