"""The interface between an annotation and JSON."""

from __future__ import annotations

from abc import ABC, abstractmethod
from contextvars import ContextVar
from typing import Any

# A codec sets these to ask for a second pass over the whole job, which most jobs never need.
# Whoever makes that pass clears them. One that is left set only costs a needless pass.
may_differ = ContextVar("queuety_may_differ", default=False)  # what was dumped may load otherwise
may_be_rounded = ContextVar("queuety_may_be_rounded", default=False)  # a Decimal came from a float


class Codec(ABC):
    """Turns values of one annotation into plain data and back, or raises `Fault`."""

    # Values of exactly this type are their own JSON form, so hot loops skip the call.
    verbatim: type | None = None

    @abstractmethod
    def dump(self, value: Any, depth: int) -> Any:
        """`depth` counts the containers around `value`."""

    @abstractmethod
    def load(self, data: Any) -> Any: ...
