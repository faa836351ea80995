"""Payloads that were written as JSON by hand, and not encoded from a job."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from queuety.serialization.arguments import Arguments
from queuety.serialization.errors import Fault
from queuety.serialization.json_values import CORRECTIONS_KEY, NumberLiteral
from queuety.serialization.objects import is_record
from queuety.serialization.parameters import attribute_names
from queuety.serialization.pydantic_models import is_model, model_keys
from queuety.support import checks


def with_exact_decimals(job: object, data: Any) -> Any:
    """`data`, from which `job` was built, with a string for each number that became a `Decimal`."""
    return _RawInput(refuses_unknown_keys=False).of_object(job, data)


def checked_input(job: object, data: Any) -> Any:
    """The same, but a key that the job would ignore is refused."""
    return _RawInput(refuses_unknown_keys=True).of_object(job, data)


class _RawInput:
    """Walks the JSON beside what was built from it, which shows the type of each part."""

    def __init__(self, *, refuses_unknown_keys: bool) -> None:
        self._refuses_unknown_keys = refuses_unknown_keys

    def of_object(self, value: Any, data: Any) -> Any:
        cls: type = type(value)
        if getattr(cls, "__pydantic_root_model__", False):
            return self._of_value(value.root, data)
        if type(data) is not dict:
            return data
        names = _attributes_by_key(value)
        self._check_keys(data, names)
        parts = (getattr(value, names[key], None) if key in names else None for key in data)
        return dict(self._of_parts(data.items(), parts))

    def _of_value(self, value: Any, data: Any) -> Any:
        match data:
            case float() if isinstance(value, Decimal):
                return data.text if isinstance(data, NumberLiteral) else repr(data)
            case NumberLiteral():
                return float(data)
            case {"$type": str(), "value": inner} if not _has_key(value, "$type"):
                return {**data, "value": self._of_value(value, inner)}
            case _ if is_record(type(value)) or is_model(type(value)):
                return self.of_object(value, data)
            case dict():
                return dict(self._of_parts(data.items(), self._values_of(value, data)))
            case list():
                return [item for _, item in self._of_parts(enumerate(data), _items(value, data))]
        return data

    def _values_of(self, value: Any, data: dict[str, Any]) -> Iterable[Any]:
        if not isinstance(value, dict):
            return [None] * len(data)
        if len(value) == len(data):  # by position, since a key may have become a UUID or an int
            return value.values()
        if value.keys() < data.keys():  # a TypedDict has dropped some
            self._check_keys(data, value)
        return map(value.get, data)

    def _of_parts(
        self, entries: Iterable[tuple[Any, Any]], parts: Iterable[Any]
    ) -> Iterator[tuple[Any, Any]]:
        for (key, item), part in zip(entries, parts, strict=True):
            try:
                yield key, self._of_value(part, item)
            except Fault as fault:
                raise fault.at_key(key) from None

    def _check_keys(self, data: dict[str, Any], known: dict[str, Any]) -> None:
        for key in data if self._refuses_unknown_keys else ():
            if key not in known and key != CORRECTIONS_KEY:
                raise Fault(checks.unknown("key", key, known) if known else f"unknown key {key!r}")


def _attributes_by_key(value: Any) -> dict[str, str]:
    cls: type = type(value)
    if isinstance(value, Arguments):
        return {name: name for name in vars(value)}
    return model_keys(value) if is_model(cls) else attribute_names(cls)


def _has_key(value: object, key: str) -> bool:
    return isinstance(value, dict) and key in value


def _items(value: Any, data: list[Any]) -> Iterable[Any]:
    if isinstance(value, list | tuple | deque) and len(value) == len(data):
        return value
    # A set has lost its order, so any one member stands for the type of them all.
    return [next(iter(value), None) if isinstance(value, set | frozenset) else None] * len(data)
