"""The codec for Pydantic models, which are recognised without importing Pydantic."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import Any

from queuety.serialization.codec import Codec, may_be_rounded, may_differ
from queuety.serialization.errors import Fault, wrong_type
from queuety.serialization.json_values import Hidden, check_plain, set_order, to_bytes
from queuety.serialization.secret_types import holds_secret
from queuety.support.annotations import signature


def is_model(cls: type) -> bool:
    return hasattr(cls, "model_validate_json") and hasattr(cls, "model_dump")


def reads_extra_keys(cls: Any) -> bool:
    """Whether it is a model that would refuse or keep a key that is none of its fields."""
    return is_model(cls) and cls.model_config.get("extra") in ("allow", "forbid")


def model_keys(model: Any) -> dict[str, str]:
    """The keys that this model was able to read, each with its attribute."""
    return {name: name for name in [*type(model).model_fields, *(model.model_extra or ())]} | (
        {} if _reads_names(type(model)) else _aliases(type(model))
    )


def _aliases(cls: Any) -> dict[str, str]:
    return {field.alias: name for name, field in cls.model_fields.items() if field.alias}


def _reads_names(cls: Any) -> bool:
    return "by_name" in signature(cls.model_validate_json).parameters


class Model(Codec):
    def __init__(self, cls: Any) -> None:
        self.cls = cls
        # Field names always round-trip, and aliases may not; before 2.11 only aliases are read.
        self.by_name = _reads_names(cls)
        self.load_options = {"by_name": True, "by_alias": False} if self.by_name else {}
        # `Page(...)` equals `Page[int](...)`, so it may stand for it.
        self.origin = getattr(cls, "__pydantic_generic_metadata__", {}).get("origin")

    @cached_property
    def has_decimals(self) -> bool:
        return "'type': 'decimal'" in repr(getattr(self.cls, "__pydantic_core_schema__", ""))

    @cached_property
    def has_secrets(self) -> bool:
        return holds_secret(self.cls)

    def dump(self, value: Any, depth: int) -> Any:
        data = self._dump(value, depth)
        may_differ.set(True)
        return data

    def _dump(self, value: Any, depth: int, **options: bool) -> Any:
        if type(value) not in (self.cls, self.origin):
            raise wrong_type(self.cls.__name__, value)
        try:
            data = value.model_dump(
                mode="json", by_alias=not self.by_name, round_trip=True, warnings=False, **options
            )
        except Exception as error:  # serializers are the user's code
            raise Fault(f"cannot be written as JSON: {error}") from None
        check_plain(data, depth)
        if self.has_secrets:
            data = self._marked(value, data)
        _sort_sets(value, data)
        if self.load(data) != value:
            raise Fault(f"this {self.cls.__name__} would not come back equal")
        return data

    def _marked(self, value: Any, data: Any) -> Any:
        from queuety.serialization.secrets import marked

        with suppress(Fault):  # a serializer of the user's may write a `SecretStr` out
            if self.load(data) == value:
                return marked(value, data, unwraps=False)
        return marked(value, data)

    def load(self, data: Any) -> Any:
        try:
            model = self.cls.model_validate_json(to_bytes(data), **self.load_options)
        except Exception as error:  # and so are validators
            raise Fault(str(error)) from None
        if self.has_decimals:
            may_be_rounded.set(True)
        return model


class JobModel(Model):
    """A job that is itself a model."""

    def dump(self, value: Any, depth: int) -> Any:
        # Such a job has no room for corrections, so it leaves out the fields that were not set.
        if reads_extra_keys(self.cls):
            with suppress(Fault):
                return self._dump(value, depth, exclude_unset=True)
        return super().dump(value, depth)


def _sort_sets(value: Any, data: Any) -> None:
    """Sort the lists in `data` that were sets in `value`: Pydantic writes them in hash order."""
    if isinstance(data, Hidden):
        _sort_sets(value, data.data)
    elif isinstance(data, dict):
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
