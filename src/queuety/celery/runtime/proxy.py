"""An object that stands for another, which is looked up at each use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


class Proxy:
    """`known` are attributes that it answers itself, so that reading them looks nothing up."""

    __slots__ = ("__weakref__", "_find", "_known")

    def __init__(self, find: Callable[[], Any], **known: object) -> None:
        object.__setattr__(self, "_find", find)
        object.__setattr__(self, "_known", known)

    def _get_current_object(self) -> Any:
        return self._find()

    def __getattribute__(self, name: str) -> Any:
        if name in ("_find", "_known", "_get_current_object"):
            return object.__getattribute__(self, name)
        # `__dict__` and `__class__` go through too, which is what `mock.patch` relies on.
        return self._known[name] if name in self._known else getattr(self._find(), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._find(), name, value)

    def __delattr__(self, name: str) -> None:
        delattr(self._find(), name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._find()(*args, **kwargs)

    def __bool__(self) -> bool:
        return bool(self._find())

    def __eq__(self, other: object) -> bool:
        return bool(self._find() == other)

    def __hash__(self) -> int:
        return hash(self._find())

    def __dir__(self) -> list[str]:
        return dir(self._find())

    def __repr__(self) -> str:
        return repr(self._find())
