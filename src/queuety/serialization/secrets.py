"""Marking the secret parts of dumped data, which `encryption.py` then takes out."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec

from queuety.serialization.codec import Codec
from queuety.serialization.errors import Fault, wrong_type
from queuety.serialization.json_values import Hidden, revealed
from queuety.serialization.secret_types import (
    is_secret,
    is_typed_dict,
    is_wrapper,
    mentions_secret,
    secret_fields,
)
from queuety.support.redaction import MASK


@dataclass
class SecretValue(Codec):
    """`Secret[T]`. What was stored before the field became secret loads as ever."""

    inner: Codec

    def dump(self, value: Any, depth: int) -> Hidden:
        try:
            return Hidden(revealed(self.inner.dump(value, depth)), value)
        except Fault as fault:
            fault.args = (str(fault).replace(repr(value), MASK),)
            raise

    def load(self, data: Any) -> Any:
        return self.inner.load(revealed(data))


@dataclass
class WrappedSecret(Codec):
    """`SecretStr` and its like."""

    cls: Any
    inner: Codec

    def dump(self, value: Any, depth: int) -> Hidden:
        if not isinstance(value, self.cls):
            raise wrong_type(self.cls.__name__, value)
        return SecretValue(self.inner).dump(value.get_secret_value(), depth)

    def load(self, data: Any) -> Any:
        return self.cls(self.inner.load(revealed(data)))


def marked_as(annotation: Any, value: Any, data: Any) -> Any:
    """`marked`, for a value whose own annotation may call it secret."""
    keys = secret_keys(annotation) if type(data) is dict else None
    if keys is not None:
        return _marked_fields(dict(zip(data, _values(value, data), strict=True)), data, keys)
    return _hidden(value, data) if mentions_secret(annotation) else marked(value, data)


def secret_keys(annotation: Any) -> frozenset[str] | None:
    """The secret keys of a `TypedDict`, or of an optional one. None for any other type."""
    members = get_args(annotation) if get_origin(annotation) is Union else ()
    if len(members) == 2 and type(None) in members:
        annotation = members[members[0] is type(None)]
    if get_origin(annotation) is Annotated and not is_secret(annotation):
        annotation = get_args(annotation)[0]
    return (
        secret_fields(annotation)
        if isinstance(annotation, type) and is_typed_dict(annotation)
        else None
    )


def marked(value: Any, data: Any, *, unwraps: bool = True) -> Any:
    """`data`, which no codec of ours made of `value`, with its secrets marked.

    Pydantic writes a `SecretStr` as stars, and `unwraps` puts the value in their place.
    """
    cls: type = type(value)
    if is_wrapper(cls):
        if not unwraps:
            return Hidden(data, value.get_secret_value(), is_optional=True) if data else data
        return Hidden(_unwrapped(value), value.get_secret_value())
    if isinstance(value, Mapping) and type(data) is dict:
        pairs = zip(data.items(), _values(value, data), strict=True)
        return {key: marked(part, item, unwraps=unwraps) for (key, item), part in pairs}
    if type(data) in (list, tuple) and _is_collection(value) and len(value) == len(data):
        fields = getattr(cls, "_fields", None) and secret_fields(cls)
        if fields:
            return _hidden(value, data)
        return [marked(part, item, unwraps=unwraps) for part, item in zip(value, data, strict=True)]
    secret = secret_fields(cls)
    if getattr(cls, "__pydantic_root_model__", False):
        return _hidden(value.root, data) if secret else marked(value.root, data, unwraps=unwraps)
    if type(data) is not dict:
        return _hidden(value, data) if secret else data
    if secret and not all(hasattr(value, key) for key in data):
        return _hidden(value, data)  # under other names, any of them may be the secret
    return _marked_fields({key: getattr(value, key, None) for key in data}, data, secret, unwraps)


def _marked_fields(
    parts: dict[str, Any], data: dict[str, Any], secret: frozenset[str], unwraps: bool = True
) -> dict[str, Any]:
    return {
        key: _hidden(parts[key], item)
        if key in secret
        else marked(parts[key], item, unwraps=unwraps)
        for key, item in data.items()
    }


def _hidden(value: Any, data: Any) -> Any:
    if data is None:
        return None
    return Hidden(_unwrapped(value) if is_wrapper(type(value)) else data, value)


def _values(value: Any, data: dict[str, Any]) -> list[Any]:
    """By position, since a key may have become text."""
    is_alike = isinstance(value, Mapping) and len(value) == len(data)
    return list(value.values()) if is_alike else [None] * len(data)


def _is_collection(value: object) -> bool:
    return isinstance(value, list | tuple | set | frozenset | deque)


def _unwrapped(wrapper: Any) -> Any:
    inner = wrapper.get_secret_value()
    try:  # Pydantic reads bytes as UTF-8
        return inner.decode() if isinstance(inner, bytes) else msgspec.to_builtins(inner)
    except (TypeError, ValueError):
        raise Fault(f"this {type(wrapper).__name__} cannot be written as JSON") from None
