"""Plain JSON data: checking it, writing it and reading it."""

from __future__ import annotations

from math import isfinite
from typing import Any

import msgspec

from queuety.errors import PayloadError
from queuety.jobs.payloads.faults import Fault, wrong_type

MAX_DEPTH = 100

# Values of exactly these types need no closer look; a float may be NaN.
_SIMPLE = frozenset({str, int, bool, type(None)})

to_bytes = msgspec.json.Encoder().encode
from_text = msgspec.json.Decoder().decode


class TooDeep(Fault):
    def __init__(self) -> None:
        super().__init__(f"is nested more than {MAX_DEPTH} levels deep, or contains itself")


def encode_json(value: object, max_bytes: int, what: str = "payload") -> str:
    """Write a value made of JSON types only."""
    try:
        check_plain(value, 0)
    except Fault as fault:
        raise fault.describe(what) from None
    except RecursionError:
        raise TooDeep().describe(what) from None
    return write(value, max_bytes, what)


def decode_json(text: str) -> Any:
    try:
        return from_text(text)
    except (msgspec.DecodeError, ValueError) as error:
        raise PayloadError(f"the stored JSON is corrupt: {error}") from None
    except RecursionError:
        raise TooDeep().describe("the stored JSON") from None


def canonical(text: str) -> bytes:
    """The same bytes for payloads that differ only in the order of their keys."""
    return msgspec.json.encode(decode_json(text), order="sorted")


def check_plain(value: Any, depth: int, arrays: tuple[type, ...] = (list,)) -> Any:
    """Give `value` back if JSON holds it exactly. `depth` counts the containers around it."""
    kind = type(value)
    if kind is dict:
        for key in value:
            if type(key) is not str:
                raise wrong_type("keys of type str", key)
        entries = value.items()
    elif kind in arrays:
        entries = enumerate(value)
    else:
        return _check_scalar(value)
    if depth >= MAX_DEPTH:
        raise TooDeep
    for key, item in entries:
        if type(item) not in _SIMPLE:
            try:
                check_plain(item, depth + 1, arrays)
            except Fault as fault:
                raise fault.at_key(key) from None
    return value


def _check_scalar(value: object) -> object:
    if type(value) is float:
        if not isfinite(value):
            raise Fault(f"JSON cannot hold {value}")
    elif type(value) not in _SIMPLE:
        raise wrong_type("a JSON type (dict, list, str, int, float, bool or None)", value)
    return value


def deeper(depth: int) -> int:
    """The depth of what lies inside a container at `depth`."""
    if depth >= MAX_DEPTH:
        raise TooDeep
    return depth + 1


def write(data: object, max_bytes: int, what: str) -> str:
    """Turn data that has been checked into text."""
    try:
        encoded = to_bytes(data)
    except ValueError as error:  # a lone surrogate, or an int of thousands of digits
        raise _locate(data, Fault(f"cannot be written as JSON: {error}")).describe(what) from None
    except RecursionError:
        raise TooDeep().describe(what) from None
    if len(encoded) > max_bytes:
        raise PayloadError(
            f"{what} is {len(encoded)} bytes as JSON, over max_payload_bytes ({max_bytes})"
        )
    return encoded.decode()


def _locate(data: object, fault: Fault) -> Fault:
    """Add to `fault` the path of the first thing in `data` that cannot be written."""
    if isinstance(data, dict | list | tuple):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            try:
                to_bytes((key, item))
            except ValueError:
                return _locate(item, fault).at_key(key)
    return fault


def set_order(data: object) -> bytes:
    """A sort key that puts the members of a set in the same order in every process."""
    try:
        return to_bytes(data)
    except ValueError:
        return b""  # `write` will refuse it, and knows the path
