"""Plain JSON data: checking it, writing it and reading it."""

from __future__ import annotations

import re
from collections.abc import Callable
from math import isfinite
from typing import Any

import msgspec

from queuety.errors import PayloadError
from queuety.serialization.errors import Fault, wrong_type
from queuety.support.redaction import MASK

MAX_DEPTH = 100

# Values of exactly these types need no closer look; a float may be NaN.
_SIMPLE = frozenset({str, int, bool, type(None)})

# The entry of a job's payload that `corrections.py` fills. It is not one of the job's arguments.
CORRECTIONS_KEY = "$queuety"

# How `encryption.py` stores text that has secrets.
PLACEHOLDER: dict[str, Any] = {"***": {}}
WRAPPED_KEY = "$value"
ENCRYPTED_START = f'"{CORRECTIONS_KEY}":{{"key":"'
ENCRYPTED_END = '","cipher":"fernet"}}'
_STORED_SECRET = r'\{"\$value":\{"\*{3}":\{\}\}[^}]*\}{0,2}|\{"\*{3}":\{\}\}'


class NumberLiteral(float):
    """A JSON number that keeps its digits, in case it turns out to be meant as a `Decimal`."""

    def __init__(self, text: str) -> None:
        self.text = text


class Hidden:
    """A secret in dumped data. `write` refuses it, so none is stored in plain text by mistake."""

    def __init__(self, data: Any, value: Any, *, is_optional: bool = False) -> None:
        self.data = data
        self.value = value  # what `data` was made of
        self.is_optional = is_optional  # 0.1.0 stored it as it is, so with no key we do too


class HasSecret(Exception):
    """The data has to go through `Keyring.encrypt`."""


def _stored_form(value: NumberLiteral | Hidden) -> object:
    if isinstance(value, Hidden):
        raise HasSecret
    return msgspec.Raw(value.text)


def _plain_form(value: NumberLiteral | Hidden) -> object:
    return value.data if isinstance(value, Hidden) else msgspec.Raw(value.text)


_to_stored = msgspec.json.Encoder(enc_hook=_stored_form).encode
to_bytes = msgspec.json.Encoder(enc_hook=_plain_form).encode
from_text = msgspec.json.Decoder().decode
decode_with_literals = msgspec.json.Decoder(float_hook=NumberLiteral).decode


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


def decode_payload(text: str) -> Any:
    """A payload as users see it, which is the job's arguments alone, with secrets masked."""
    data = decode_json(text)
    if type(data) is dict:
        data.pop(CORRECTIONS_KEY, None)
        if type(text) is str and ENCRYPTED_END in text:
            is_whole = text.endswith(ENCRYPTED_END)  # or else it holds a workflow's state
            return _masked(data.get(WRAPPED_KEY, data)) if is_whole else decode_shown(text)
    return data


def decode_shown(text: str) -> Any:
    """A result or a workflow's state as users see it, with secrets masked."""
    data = decode_json(text)
    has_secrets = isinstance(text, str) and ENCRYPTED_END in text
    return map_encrypted(data, decode_payload) if has_secrets else data


def map_encrypted(data: Any, change: Callable[[str], Any]) -> Any:
    """`data`, with what `change` makes of the text of each encrypted value in it."""
    if isinstance(data, list):
        return [map_encrypted(item, change) for item in data]
    if not isinstance(data, dict):
        return data
    if CORRECTIONS_KEY in data and (text := to_bytes(data).decode()).endswith(ENCRYPTED_END):
        return change(text)
    return {key: map_encrypted(item, change) for key, item in data.items()}


def mask_text(text: str) -> str:
    """The same for stored text, which may be cut short."""
    return re.sub(_STORED_SECRET, f'"{MASK}"', text) if '"***"' in text else text


def _masked(data: Any) -> Any:
    if type(data) is dict:
        return MASK if data == PLACEHOLDER else {key: _masked(item) for key, item in data.items()}
    return [_masked(item) for item in data] if type(data) is list else data


def revealed(data: Any) -> Any:
    """Dumped data without the marks round its secrets."""
    if type(data) is dict:
        return {key: revealed(item) for key, item in data.items()}
    if type(data) in (list, tuple):
        return [revealed(item) for item in data]
    return data.data if type(data) is Hidden else data


def canonical(text: str) -> bytes:
    """The same bytes for payloads that differ only in the order of their keys."""
    return msgspec.json.encode(decode_payload(text), order="sorted")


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


def _check_scalar(value: Any) -> object:
    if type(value) in (float, NumberLiteral):
        if not isfinite(value):
            raise Fault(f"JSON cannot hold {value}")
    elif type(value) not in _SIMPLE and type(value) is not Hidden:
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
        encoded = _to_stored(data)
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
