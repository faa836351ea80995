"""Codecs for single values."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time, tzinfo
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from zoneinfo import ZoneInfo

import msgspec

from queuety.errors import short_repr
from queuety.serialization.codec import Codec, may_be_rounded, may_differ
from queuety.serialization.errors import Fault, wrong_type
from queuety.serialization.json_values import check_plain


class Untyped(Codec):
    """With no annotation to rebuild it by, a value must be JSON already."""

    verbatim = str

    def dump(self, value: Any, depth: int) -> Any:
        return check_plain(value, depth)

    def load(self, data: Any) -> Any:
        return data


@dataclass
class Unsupported(Codec):
    """Refuses values and not the annotation, so that `Client | None` can still hold None."""

    name: str

    def dump(self, value: Any, depth: int) -> Any:
        return self.load(value)

    def load(self, data: Any) -> Any:
        raise Fault(f"{self.name} cannot be stored in a payload; pass an id or plain data instead")


@dataclass
class Primitive(Codec):
    """`str`, `int`, `bool` or `None`."""

    verbatim: type

    def dump(self, value: Any, depth: int) -> Any:
        # A subclass, such as a StrEnum, is equal to its plain value.
        if self.verbatim is str and isinstance(value, str):
            return str.__str__(value)
        if self.verbatim is int and isinstance(value, int) and not isinstance(value, bool):
            return int(value)
        return self.load(value)

    def load(self, data: Any) -> Any:
        if type(data) is not self.verbatim:
            raise wrong_type(self.verbatim.__name__, data)
        return data


class Float(Codec):
    def dump(self, value: Any, depth: int) -> Any:
        return check_plain(self.load(value), depth)

    def load(self, data: Any) -> float:
        if isinstance(data, float):
            return float(data)
        if type(data) is not int:
            raise wrong_type("float", data)
        with suppress(OverflowError):
            if float(data) == data:
                return float(data)
        raise Fault("a float cannot hold this int exactly")


@dataclass
class Textual(Codec):
    """A type that is stored as a string: UUID, Decimal, date, timedelta, bytes, Path."""

    cls: type

    def dump(self, value: Any, depth: int) -> Any:
        if not isinstance(value, self.cls):
            raise wrong_type(self.cls.__name__, value)
        with suppress(TypeError, ValueError, ArithmeticError):
            data = str(value) if isinstance(value, PurePath) else msgspec.to_builtins(value)
            if self.load(data) == value:
                return data
        raise Fault(f"{value!r} would not come back equal")

    def load(self, data: Any) -> Any:
        if type(data) is float and self.cls is Decimal:
            may_be_rounded.set(True)
        try:
            if issubclass(self.cls, PurePath):
                return self.cls(data)
            return msgspec.convert(data, self.cls)
        except (TypeError, msgspec.ValidationError):
            raise Fault(f"the stored value is not a valid {self.cls.__name__}") from None


class Time(Textual):
    """Its text holds an offset at most, so a zone's name is stored as a correction."""

    def __init__(self) -> None:
        super().__init__(time)

    def dump(self, value: Any, depth: int) -> Any:
        data = super().dump(value, depth)
        if value.tzinfo and value.utcoffset() is None and not zone_name(value.tzinfo):
            raise Fault(f"the zone of {value!r} has no name to store; use zoneinfo.ZoneInfo")
        if (offset := value.utcoffset()) and offset.microseconds:  # which `==` overlooks
            raise Fault(f"the offset of {value!r} has a part under a second, which would be lost")
        if value.tzinfo or value.fold:
            may_differ.set(True)
        return data


def zone_name(zone: tzinfo | None) -> str | None:
    """The IANA name of a zone from zoneinfo or pytz. UTC needs none."""
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    return name if isinstance(zone, ZoneInfo) or name != "UTC" else None


class DateTime(Codec):
    """Keeps the zone, as in `2030-01-01T09:00:00+01:00[Europe/Warsaw]` (RFC 9557).

    With its offset alone, a time in the hour when the clocks change would not come back equal.
    """

    def dump(self, value: Any, depth: int) -> str:
        if not isinstance(value, datetime):
            raise wrong_type("datetime", value)
        key = value.tzinfo.key if isinstance(value.tzinfo, ZoneInfo) else None
        if not key and (offset := value.utcoffset()) and abs(offset.total_seconds()) < 1:
            raise Fault(f"the offset of {value!r} is under a second, which Python reads as none")
        if value.fold or (not key and zone_name(value.tzinfo)):
            may_differ.set(True)
        return f"{value.isoformat()}[{key}]" if key else value.isoformat()

    def load(self, data: Any) -> datetime:
        if type(data) is not str:
            raise wrong_type("datetime", data)
        stamp, _, zone = data.removesuffix("]").partition("[")
        try:
            moment = datetime.fromisoformat(stamp)
        except ValueError:
            raise Fault("the stored value is not a valid datetime") from None
        if zone:
            # Where the zone is unknown or its rules differ, the offset still gives the instant.
            with suppress(KeyError, ValueError, OSError):
                for fold in (0, 1):
                    zoned = moment.replace(tzinfo=ZoneInfo(zone), fold=fold)
                    if zoned.utcoffset() == moment.utcoffset():
                        return zoned
        return moment


@dataclass
class Enumerated(Codec):
    """Stores a member's value, or its name if JSON cannot hold the value."""

    cls: type[Enum]

    def dump(self, value: Any, depth: int) -> Any:
        if not isinstance(value, self.cls):
            raise wrong_type(self.cls.__name__, value)
        try:
            return check_plain(value.value, depth)
        except Fault:
            return value.name

    def load(self, data: Any) -> Enum:
        with suppress(ValueError, TypeError):
            return self.cls(data)
        with suppress(KeyError, TypeError):
            return self.cls[data]
        raise Fault(f"{short_repr(data)} is not a member of {self.cls.__name__}")


@dataclass
class Choice(Codec):
    """A `Literal`: each allowed value with the codec of its type."""

    options: list[tuple[Any, Codec]]

    def dump(self, value: Any, depth: int) -> Any:
        for option, codec in self.options:
            if type(value) is type(option) and value == option:
                return codec.dump(value, depth)
        raise self._not_allowed()

    def load(self, data: Any) -> Any:
        for option, codec in self.options:
            with suppress(Fault):
                if codec.load(data) == option:
                    return option
        raise self._not_allowed()

    def _not_allowed(self) -> Fault:
        return Fault(f"expected one of {[option for option, _ in self.options]}")
