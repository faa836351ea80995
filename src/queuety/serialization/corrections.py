"""What a job would lose if it were only rebuilt from its arguments, and how to put that back.

A constructor may change its arguments or generate values, Pydantic marks every field that it reads
as set, and ISO 8601 has no place for a zone's name. So a job that may be affected is rebuilt at
dispatch and compared with the original. The differences are stored beside the arguments, under a
key that release 0.1 ignores. A correction is a JSON object with any of these keys:

- `tagged` or `typed`: an attribute's whole value, with its type's name or by its annotation.
- `parts`: further corrections, by attribute or by position.
- `fields_set`: the fields of a Pydantic model that were given.
- `zone` and `fold`: those of a time or a datetime.
- `keys`: the same for each time that is a key of a dict or a member of a set, by its ISO text.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Mapping, MutableMapping
from contextlib import suppress
from datetime import datetime, time
from functools import lru_cache
from pathlib import PosixPath
from types import MemberDescriptorType
from typing import Any, TypeAlias
from zoneinfo import ZoneInfo

from queuety.serialization.codec import Codec
from queuety.serialization.codec_lookup import codec_for
from queuety.serialization.errors import Fault
from queuety.serialization.objects import is_record
from queuety.serialization.parameters import annotation_of, is_field
from queuety.serialization.pydantic_models import is_model
from queuety.serialization.scalars import zone_name
from queuety.serialization.secret_types import holds_secret
from queuety.serialization.tagged import Tagged

Correction: TypeAlias = dict[str, Any]

_TAGGED = Tagged(tuple, set, frozenset, PosixPath)
_SEQUENCES = (list, tuple, deque)
_SIMPLE = frozenset({str, int, float, bool, type(None)})
_ABSENT = object()


class _Different(Exception):
    """The two values are unequal, so the attribute that holds them has to be replaced."""


class Comparison:
    """Finds the correction that turns a rebuilt job into the original."""

    def __init__(self, *, replaces_attributes: bool = True) -> None:
        self.unequal: list[str] = []  # the attributes that the constructor set to something else
        self.lost: list[str] = []  # those of them that cannot be stored
        self._replaces_attributes = replaces_attributes
        self._entered: set[int] = set()

    def of_objects(self, original: Any, rebuilt: Any) -> Correction:
        cls, theirs, parts = type(original), _attributes(rebuilt), {}
        for name, value in _attributes(original).items():
            if name in theirs or is_field(cls, name):
                try:
                    part = self._of_values(value, theirs.get(name, _ABSENT))
                except _Different:
                    part = self._replacement(cls, name, value)
                if part:
                    parts[name] = part
        correction: Correction = {"parts": parts} if parts else {}
        if is_model(cls) and original.model_fields_set != rebuilt.model_fields_set:
            correction["fields_set"] = sorted(original.model_fields_set)
        return correction

    def _of_values(self, original: Any, rebuilt: Any) -> Correction:
        if type(original) in _SIMPLE and type(rebuilt) in _SIMPLE:
            if original != rebuilt:
                raise _Different
            return {}
        if original is rebuilt or id(original) in self._entered:  # the second is a cycle
            return {}
        self._entered.add(id(original))
        try:
            return self._of_structures(original, rebuilt)
        finally:
            self._entered.remove(id(original))

    def _of_structures(self, original: Any, rebuilt: Any) -> Correction:
        if isinstance(original, dict) and isinstance(rebuilt, dict):
            if list(original) != list(rebuilt):
                raise _Different
            values = self._of_structures(list(original.values()), list(rebuilt.values()))
            return values | _of_keys(original, rebuilt)
        if isinstance(original, _SEQUENCES) and isinstance(rebuilt, _SEQUENCES):
            if len(original) != len(rebuilt):
                raise _Different
            found = enumerate(map(self._of_values, original, rebuilt))
            parts = {str(position): part for position, part in found if part}
            return {"parts": parts} if parts else {}
        cls = type(rebuilt)
        if isinstance(rebuilt, type(original)) and (is_record(cls) or is_model(cls)):
            return self.of_objects(original, rebuilt)
        if not _are_equal(original, rebuilt):
            raise _Different
        if isinstance(original, set | frozenset):
            return _of_keys(original, rebuilt)
        return _of_times(original, rebuilt) if isinstance(original, datetime | time) else {}

    def _replacement(self, cls: type, name: str, value: object) -> Correction:
        self.unequal.append(name)
        if not self._replaces_attributes:
            return {}
        for key in _forms_of(cls, name):
            with suppress(Fault, _Different):
                codec = _codec(key, cls, name)
                data = codec.dump(value, 0)
                return {key: data, **self._of_values(value, codec.load(data))}
        self.lost.append(name)
        return {}


def corrected(value: Any, correction: Correction) -> Any:
    """Apply a correction, in place where possible. Parts that no longer exist are passed over."""
    parts = correction.get("parts", {})
    if isinstance(value, datetime | time):
        return _corrected_time(value, correction)
    if "keys" in correction:
        value = _with_corrected_keys(value, correction["keys"])
    if isinstance(value, MutableMapping):
        for position, key in enumerate(list(value)):
            if part := parts.get(str(position)):
                value[key] = corrected(value[key], part)
    elif isinstance(value, _SEQUENCES) and parts:
        items = [
            corrected(item, part) if (part := parts.get(str(position))) else item
            for position, item in enumerate(value)
        ]
        return getattr(type(value), "_make", type(value))(items)
    else:
        _correct_attributes(value, parts)
    if "fields_set" in correction and is_model(type(value)):
        object.__setattr__(value, "__pydantic_fields_set__", set(correction["fields_set"]))
    return value


def _correct_attributes(owner: Any, parts: Mapping[str, Correction]) -> None:
    cls: type = type(owner)
    attributes = _attributes(owner)
    for name, part in parts.items():
        value = before = attributes.get(name, _ABSENT)
        if before is _ABSENT and not is_field(cls, name):
            continue
        for key in part.keys() & {"tagged", "typed"}:
            try:
                value = _codec(key, cls, name).load(part[key])
            except Fault as fault:
                raise fault.in_field(name) from None
        if value is _ABSENT or (value := corrected(value, part)) is before:
            continue
        # This goes round `__setattr__` and properties, which may refuse or change the value.
        if name in _slots(cls):
            _slots(cls)[name].__set__(owner, value)
        else:
            vars(owner)[name] = value


def _of_times(original: datetime | time, rebuilt: datetime | time) -> Correction:
    correction: Correction = {"fold": original.fold} if original.fold != rebuilt.fold else {}
    if (zone := zone_name(original.tzinfo)) and zone != zone_name(rebuilt.tzinfo):
        correction["zone"] = zone
    return correction


def _of_keys(original: Collection[Any], rebuilt: Collection[Any]) -> Correction:
    theirs = {key: key for key in rebuilt if isinstance(key, datetime | time)}
    found = {
        theirs[key].isoformat(): correction
        for key in (original if theirs else ())
        if key in theirs and (correction := _of_times(key, theirs[key]))
    }
    return {"keys": dict(sorted(found.items()))} if found else {}


def _with_corrected_keys(value: Any, corrections: Mapping[str, Correction]) -> Any:
    def correct(key: object) -> object:
        if isinstance(key, datetime | time) and key.isoformat() in corrections:
            return _corrected_time(key, corrections[key.isoformat()])
        return key

    if isinstance(value, MutableMapping):
        for key in list(value):  # each moves to the end, which keeps their order
            value[correct(key)] = value.pop(key)
    return type(value)(map(correct, value)) if isinstance(value, set | frozenset) else value


def _corrected_time(value: datetime | time, correction: Correction) -> datetime | time:
    value = value.replace(fold=correction.get("fold", value.fold))
    if "zone" not in correction:
        return value
    try:
        zone = ZoneInfo(correction["zone"])
    except (KeyError, ValueError, OSError):
        if value.tzinfo is None:
            raise Fault(f"the time zone {correction['zone']!r} is not known here") from None
        return value  # its offset still gives the instant
    return value.astimezone(zone) if isinstance(value, datetime) else value.replace(tzinfo=zone)


def _are_equal(original: object, rebuilt: object) -> bool:
    with suppress(Exception):  # `__eq__` is the user's code, and an array has no truth value
        if isinstance(original, datetime) and isinstance(rebuilt, datetime):
            return original.isoformat() == rebuilt.isoformat()  # `==` fails when clocks change
        return bool(original == rebuilt)
    return False


def _attributes(value: object) -> dict[str, Any]:
    cls: type = type(value)
    slots = {name: getattr(value, name) for name in _slots(cls) if hasattr(value, name)}
    return slots | getattr(value, "__dict__", {})


@lru_cache(maxsize=4096)
def _slots(cls: type) -> dict[str, Any]:
    members = {name: each for base in cls.__mro__[::-1] for name, each in vars(base).items()}
    return {
        name: member
        for name, member in members.items()
        if isinstance(member, MemberDescriptorType) and not name.startswith("__")
    }


def _forms_of(cls: type, attribute: str) -> tuple[str, ...]:
    with suppress(Fault):
        annotation = annotation_of(cls, attribute)
        if holds_secret(annotation, wrappers=False):
            return ("typed",)  # only that one marks it
        if holds_secret(annotation):
            return ("tagged",)  # a `SecretStr` that the constructor makes must not call for a key
    return ("tagged", "typed")


def _codec(key: str, cls: type, attribute: str) -> Codec:
    return _TAGGED if key == "tagged" else codec_for(annotation_of(cls, attribute))
