"""The interface between an annotation and JSON."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any


class Codec(ABC):
    """Turns values of one annotation into plain data and back, or raises `Fault`."""

    # Values of exactly this type are their own JSON form, so hot loops skip the call.
    verbatim: type | None = None

    @abstractmethod
    def dump(self, value: Any, depth: int) -> Any:
        """`depth` counts the containers around `value`."""

    @abstractmethod
    def load(self, data: Any) -> Any: ...
