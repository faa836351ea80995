"""Codecs for `X | None` and `X | Y`."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from queuety.serialization.codec import Codec
from queuety.serialization.errors import Fault, wrong_type
from queuety.serialization.json_values import Hidden, TooDeep, check_plain, revealed


class Nullable(Codec):
    def __init__(self, inner: Codec) -> None:
        self.inner = inner
        self.verbatim = inner.verbatim

    def dump(self, value: Any, depth: int) -> Any:
        return None if value is None else self.inner.dump(value, depth)

    def load(self, data: Any) -> Any:
        return None if data is None else self.inner.load(data)


class OneOf(Codec):
    """Where the JSON could be taken for another member, stores `{"$type": name, "value": ...}`."""

    def __init__(self, members: dict[str, Codec]) -> None:
        self.members = members

    def dump(self, value: Any, depth: int) -> Any:
        name, data = self._choose(value, depth)
        # An object is always tagged: another member may come to fit it when its fields change.
        is_object = type(data.data if type(data) is Hidden else data) is dict
        if not is_object and self._first_to_load(revealed(data))[0] == name:
            return data
        return check_plain({"$type": name, "value": data}, depth)

    def load(self, data: Any) -> Any:
        match data:
            case {"$type": str(name), "value": inner}:
                if name not in self.members:
                    raise Fault(f"expected {self}, got {name}")
                return self.members[name].load(inner)
        return self._first_to_load(data)[1]

    def __str__(self) -> str:
        return " | ".join(self.members)

    def _choose(self, value: object, depth: int) -> tuple[str, Any]:
        """The member of the value's own type goes first: an int would pass for a float, too."""
        own_type = type(value).__name__
        own = [name for name in self.members if name.partition("[")[0] == own_type]
        faults = []
        for name in dict.fromkeys([*own, *self.members]):
            try:
                return name, self.members[name].dump(value, depth)
            except TooDeep:
                raise
            except Fault as fault:
                faults.append(fault)
        raise faults[0] if own else wrong_type(str(self), value)

    def _first_to_load(self, data: object) -> tuple[str, Any]:
        for name, codec in self.members.items():
            with suppress(Fault):
                return name, codec.load(data)
        raise wrong_type(str(self), data)
