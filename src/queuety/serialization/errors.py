"""What is wrong with a value, and where in the payload it is."""

from __future__ import annotations

import json
from typing import Self

from queuety.errors import PayloadError

_STEPS_SHOWN = 8


class Fault(Exception):
    """Gathers its path on the way up, so that a good payload never pays for one."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.steps: list[str] = []

    def in_field(self, name: str) -> Self:
        self.steps.insert(0, f".{name}")
        return self

    def at_key(self, key: str | int) -> Self:
        self.steps.insert(0, f"[{json.dumps(key)}]")
        return self

    def describe(self, root: str) -> PayloadError:
        path = "".join(self.steps[:_STEPS_SHOWN])
        if len(self.steps) > _STEPS_SHOWN:
            path += "..."
        return PayloadError(f"{root}{path}: {self}")


def wrong_type(expected: str, value: object) -> Fault:
    cls = type(value)
    got = "None" if value is None else cls.__name__
    if got in expected.split(" | ") or cls.__module__ == "numpy":  # NumPy has a `bool` of its own
        got = f"{cls.__module__}.{cls.__qualname__}"
    return Fault(f"expected {expected}, got {got}")
