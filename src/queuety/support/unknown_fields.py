"""The parts of stored JSON that a newer release wrote, and that this one has no field for.

msgspec drops them as it decodes. These functions find them, and put them back.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

import msgspec


class Unknown(NamedTuple):
    path: tuple[Any, ...]  # the keys and positions that lead to it
    value: Any


def find(text: str, decoded: object) -> list[Unknown]:
    """What `text` holds that `decoded` does not."""
    if msgspec.json.encode(decoded).decode() == text:
        return []
    return list(_walk(msgspec.json.decode(text), decoded, ()))


def describe(text: str, decoded: object) -> str | None:
    """The first of them in words, such as "the option 'retry_on'"."""
    for path, value in find(text, decoded):
        if path[-1] == "kind":
            return f"the step kind {value!r}"
        if isinstance(path[-1], int):
            return f"a job with a field number {path[-1] + 1}"
        return f"the option {path[-1]!r}"
    return None


def encode_keeping(changed: object, text: str, decoded: object) -> str:
    """`changed` as JSON, with the unknown fields of the `text` that `decoded` came from."""
    document = msgspec.json.decode(msgspec.json.encode(changed))
    for (*parents, key), value in find(text, decoded):
        holder = document
        for parent in parents:
            holder = holder[parent] if isinstance(holder, list) else holder.setdefault(parent, {})
        holder[key] = value
    return msgspec.json.encode(document).decode()


def _walk(stored: Any, decoded: object, path: tuple[str | int, ...]) -> Iterator[Unknown]:
    if isinstance(decoded, msgspec.Struct):
        known = msgspec.structs.asdict(decoded)
        if isinstance(stored, list):  # a later field is empty unless its feature is used
            values = list(known.values())
            extra = enumerate(stored[len(values) :], len(values))
            yield from (Unknown((*path, at), each) for at, each in extra if each)
            yield from _walk(stored, values, path)
            return
        for key, each in stored.items():
            if key in known:
                yield from _walk(each, known[key], (*path, key))
            else:
                yield Unknown((*path, key), each)
    elif isinstance(decoded, list | tuple):
        for at, pair in enumerate(zip(stored, decoded, strict=False)):
            yield from _walk(*pair, (*path, at))
    elif isinstance(decoded, StrEnum) and decoded != stored:
        yield Unknown(path, stored)
