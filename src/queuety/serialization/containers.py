"""Codecs for lists, tuples, sets and dicts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import msgspec

from queuety.errors import short_repr
from queuety.serialization.codec import Codec
from queuety.serialization.encryption import hidden_in
from queuety.serialization.errors import Fault, wrong_type
from queuety.serialization.json_values import deeper, from_text, set_order, to_bytes


@dataclass
class Array(Codec):
    """A list, tuple or set. `items` is one codec for all, or one for each place in a tuple."""

    cls: type
    items: Codec | list[Codec]

    def dump(self, value: Any, depth: int) -> list[Any]:
        is_set = self.cls in (set, frozenset)
        if not isinstance(value, (set, frozenset) if is_set else self.cls):
            raise wrong_type(self.cls.__name__, value)
        depth = deeper(depth)
        data: list[Any] = []
        for codec, item in self._with_codecs(value):
            try:
                data.append(item if type(item) is codec.verbatim else codec.dump(item, depth))
            except Fault as fault:
                raise fault.at_key(len(data)) from None
        return sorted(data, key=set_order) if is_set else data

    def load(self, data: Any) -> Any:
        if type(data) is not list:
            raise wrong_type(self.cls.__name__, data)
        values: list[Any] = []
        for codec, item in self._with_codecs(data):
            try:
                values.append(item if type(item) is codec.verbatim else codec.load(item))
            except Fault as fault:
                raise fault.at_key(len(values)) from None
        try:
            return self.cls(values)
        except TypeError as error:  # an unhashable member of a set
            raise Fault(str(error)) from None

    def _with_codecs(self, values: Any) -> Iterable[tuple[Codec, Any]]:
        if not isinstance(self.items, list):
            return zip(repeat(self.items), values)
        if len(values) != len(self.items):
            raise Fault(f"expected {len(self.items)} items, got {len(values)}")
        return zip(self.items, values, strict=True)


@dataclass
class Dict(Codec):
    """A mapping. A key whose JSON form is not a string is stored as the text of that form."""

    cls: type
    keys: Codec
    values: Codec

    def dump(self, value: Any, depth: int) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            raise wrong_type("dict", value)
        depth = deeper(depth)
        data = {}
        for key, item in value.items():
            name = key if type(key) is self.keys.verbatim is str else self._dump_key(key, depth)
            try:
                data[name] = self.values.dump(item, depth)
            except Fault as fault:
                raise fault.at_key(name) from None
        return data

    def load(self, data: Any) -> Any:
        if type(data) is not dict:
            raise wrong_type("dict", data)
        values = self.cls()
        for name, item in data.items():
            try:
                values[self._load_key(name)] = self.values.load(item)
            except Fault as fault:
                raise fault.at_key(name) from None
        return values

    def _dump_key(self, key: object, depth: int) -> str:
        is_secret = False
        with suppress(Fault, ValueError):
            data = self.keys.dump(key, depth)
            name = data if isinstance(data, str) else to_bytes(data).decode()
            is_secret = any(hidden_in(data))
            if self._load_key(name) == key and not is_secret:
                return name
        if is_secret:
            raise Fault("a key cannot be secret by itself: write Secret[dict[...]]")
        raise Fault(f"a key of type {type(key).__name__} would not come back equal")

    def _load_key(self, name: str) -> Any:
        try:
            return self.keys.load(name)
        except Fault:
            with suppress(msgspec.DecodeError):
                return self.keys.load(from_text(name))
            raise


@dataclass
class KeyedDict(Codec):
    """A `TypedDict`."""

    fields: dict[str, Codec]
    required: frozenset[str]

    def dump(self, value: Any, depth: int) -> dict[str, Any]:
        self._check_required(value)
        depth = deeper(depth)
        data = {}
        for key, item in value.items():
            if key not in self.fields:
                raise Fault(f"has the undeclared key {short_repr(key)}")
            try:
                data[key] = self.fields[key].dump(item, depth)
            except Fault as fault:
                raise fault.at_key(key) from None
        return data

    def load(self, data: Any) -> dict[str, Any]:
        self._check_required(data)
        values = {}
        for key in filter(self.fields.__contains__, data):
            try:
                values[key] = self.fields[key].load(data[key])
            except Fault as fault:
                raise fault.at_key(key) from None
        return values

    def _check_required(self, value: object) -> None:
        if not isinstance(value, dict):
            raise wrong_type("dict", value)
        if missing := self.required - value.keys():
            raise Fault("is missing").at_key(min(missing))
