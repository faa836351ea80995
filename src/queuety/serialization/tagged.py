"""The codec for values that have no annotation, and so are stored with the name of their type."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from queuety.serialization import scalars
from queuety.serialization.codec import Codec
from queuety.serialization.containers import Array, Dict
from queuety.serialization.errors import Fault, wrong_type
from queuety.serialization.json_values import check_plain, deeper

_JSON_SCALARS = frozenset({str, int, float, bool, type(None)})
_EXPECTED = "a JSON type, UUID, Decimal, date, time or bytes, since it has no annotation"


class Tagged(Codec):
    """JSON types stand for themselves, and the others are `{"$type": name, "value": ...}`.

    `more` are further types to accept: paths, tuples or sets.
    """

    verbatim = str

    def __init__(self, *more: type) -> None:
        self._list = Array(list, self)
        self._dict = Dict(dict, scalars.Primitive(str), self)
        self._by_type: dict[type, Codec] = {
            datetime: scalars.DateTime(),
            time: scalars.Time(),
            **{cls: scalars.Textual(cls) for cls in (UUID, Decimal, date, timedelta, bytes)},
        }
        for cls in more:
            is_array = cls in (tuple, set, frozenset)
            self._by_type[cls] = Array(cls, self) if is_array else scalars.Textual(cls)
        self._by_name = {cls.__name__: codec for cls, codec in self._by_type.items()}
        self._by_name["dict"] = self._dict

    def dump(self, value: Any, depth: int) -> Any:
        cls = type(value)
        if cls in _JSON_SCALARS:
            return check_plain(value, depth)
        if cls is list:
            return self._list.dump(value, depth)
        if cls is dict and "$type" not in value:
            return self._dict.dump(value, depth)
        if cls is not dict and cls not in self._by_type:
            raise wrong_type(_EXPECTED, value)
        return {
            "$type": cls.__name__,
            "value": self._by_name[cls.__name__].dump(value, deeper(depth)),
        }

    def load(self, data: Any) -> Any:
        match data:
            case {"$type": str(name), "value": inner}:
                if name not in self._by_name:
                    raise Fault(f"the stored type {name!r} is not known")
                return self._by_name[name].load(inner)
            case dict():
                return self._dict.load(data)
            case list():
                return self._list.load(data)
        return data
