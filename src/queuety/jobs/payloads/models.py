"""The codec for Pydantic models, which are recognised without importing Pydantic."""

from __future__ import annotations

import inspect
from typing import Any

from queuety.jobs.payloads.codec import Codec
from queuety.jobs.payloads.faults import Fault, wrong_type
from queuety.jobs.payloads.plain import check_plain, set_order, to_bytes


def is_model(cls: type) -> bool:
    return hasattr(cls, "model_validate_json") and hasattr(cls, "model_dump")


class Model(Codec):
    def __init__(self, cls: Any) -> None:
        self.cls = cls
        # Field names always round-trip, and aliases may not; before 2.11 only aliases are read.
        self.by_name = "by_name" in inspect.signature(cls.model_validate_json).parameters
        self.load_options = {"by_name": True, "by_alias": False} if self.by_name else {}

    def dump(self, value: Any, depth: int) -> Any:
        if type(value) is not self.cls:
            raise wrong_type(self.cls.__name__, value)
        try:
            data = value.model_dump(
                mode="json", by_alias=not self.by_name, round_trip=True, warnings=False
            )
        except Exception as error:  # serializers are the user's code
            raise Fault(f"cannot be written as JSON: {error}") from None
        _sort_sets(value, check_plain(data, depth))
        if self.load(data) != value:
            raise Fault(f"this {self.cls.__name__} would not come back equal")
        return data

    def load(self, data: Any) -> Any:
        try:
            return self.cls.model_validate_json(to_bytes(data), **self.load_options)
        except Exception as error:  # and so are validators
            raise Fault(str(error)) from None


def _sort_sets(value: Any, data: Any) -> None:
    """Sort the lists in `data` that were sets in `value`: Pydantic writes them in hash order."""
    if isinstance(data, dict):
        is_dict = isinstance(value, dict)
        parts = value.values() if is_dict else [getattr(value, name, None) for name in data]
        for part, dumped in zip(parts, data.values(), strict=False):
            _sort_sets(part, dumped)
    elif isinstance(value, list | tuple | set | frozenset) and isinstance(data, list):
        for part, dumped in zip(value, data, strict=False):
            _sort_sets(part, dumped)
        if isinstance(value, set | frozenset):
            data.sort(key=set_order)
    elif is_model(type(value)) and hasattr(value, "root"):
        _sort_sets(value.root, data)
