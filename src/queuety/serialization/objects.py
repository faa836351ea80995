"""The codec for objects that are rebuilt by calling their constructor."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Sequence
from types import MemberDescriptorType
from typing import Any

from queuety.serialization.codec import Codec, may_differ
from queuety.serialization.errors import Fault, wrong_type
from queuety.serialization.generics import CodecFor, bindings_by_class
from queuety.serialization.json_values import MAX_DEPTH, TooDeep
from queuety.serialization.parameters import NO_DEFAULT, parameters_of

_ABSENT = object()


class Record(Codec):
    """Every job goes through these loops, so they avoid calls where they can."""

    def __init__(self, cls: type, arguments: Sequence[Codec], codec_for: CodecFor) -> None:
        parameters = list(parameters_of(cls))
        bindings = bindings_by_class(cls, arguments, codec_for)
        self.cls = cls
        self.only_assigns = _only_assigns(cls, [p.attribute for p in parameters])
        self.required = {p.name for p in parameters if p.default is NO_DEFAULT}
        self.positional = [p for p in parameters if p.positional_only]
        self.fields: list[tuple[str, str, type | None, Codec]] = []
        for parameter in parameters:
            try:
                codec = codec_for(parameter.annotation, bindings.get(parameter.declarer, {}))
            except Fault as fault:
                raise fault.in_field(parameter.name) from None
            self.fields.append((parameter.name, parameter.attribute, codec.verbatim, codec))

    def dump(self, value: Any, depth: int) -> dict[str, Any]:
        if type(value) is not self.cls:  # a subclass would come back as its base
            raise wrong_type(self.cls.__name__, value)
        if depth >= MAX_DEPTH:
            raise TooDeep
        data = {}
        for name, attribute, verbatim, codec in self.fields:
            item = getattr(value, attribute, _ABSENT)
            if type(item) is not verbatim:
                try:
                    if item is _ABSENT:
                        raise Fault(f"the constructor must keep this parameter as self.{attribute}")
                    item = codec.dump(item, depth + 1)
                except Fault as fault:
                    raise fault.in_field(name) from None
            data[name] = item
        if not self.only_assigns:
            may_differ.set(True)
        return data

    def load(self, data: Any) -> Any:
        if type(data) is not dict:
            raise wrong_type("a JSON object", data)
        keywords = {}
        for name, _, verbatim, codec in self.fields:
            if name in data:
                item = data[name]
                try:
                    keywords[name] = item if type(item) is verbatim else codec.load(item)
                except Fault as fault:
                    raise fault.in_field(name) from None
            elif name in self.required:
                raise Fault("is missing from the stored payload, with no default").in_field(name)
        try:
            return self._call_positionally(keywords) if self.positional else self.cls(**keywords)
        except Exception as error:
            raise Fault(f"the constructor raised {type(error).__name__}: {error}") from error

    def _call_positionally(self, keywords: dict[str, Any]) -> Any:
        arguments = [keywords.pop(p.name, p.default) for p in self.positional]
        return self.cls(*arguments, **keywords)


class CheckedRecord(Record):
    """For a value that is more than its parameters: only rebuilding it shows if it survives."""

    def dump(self, value: Any, depth: int) -> dict[str, Any]:
        data = super().dump(value, depth)
        if self.load(data) != value:
            raise Fault(f"this {self.cls.__name__} would not come back equal from its constructor")
        return data


def is_record(cls: type) -> bool:
    """Other classes, an ORM's for one, hold state that their constructor does not show."""
    marks = ("__dataclass_fields__", "__attrs_attrs__", "__struct_fields__")
    is_named_tuple = issubclass(cls, tuple) and hasattr(cls, "_fields")
    return is_named_tuple or any(hasattr(cls, mark) for mark in marks)


def needs_checking(cls: Any) -> bool:
    if cls.__eq__ is object.__eq__:
        return False
    return _computes_fields(cls)


def _only_assigns(cls: Any, attributes: Sequence[str]) -> bool:
    """Whether the constructor is a generated one, and is known to keep its arguments unchanged."""
    code = getattr(cls.__init__, "__code__", None)
    is_generated = (
        code is None
        or code.co_qualname.startswith("__create_fn__")  # by dataclasses
        or code.co_filename.startswith("<attrs generated")
    )
    if issubclass(cls, tuple):  # a NamedTuple, whose fields have descriptors but no setters
        return True
    members = [inspect.getattr_static(cls, name, None) for name in attributes]
    has_setter = any(
        hasattr(member, "__set__") and not isinstance(member, MemberDescriptorType)
        for member in members
    )
    is_frozen = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    has_setattr = not is_frozen and inspect.isfunction(cls.__setattr__)
    return is_generated and not (has_setter or has_setattr or _computes_fields(cls))


def _computes_fields(cls: Any) -> bool:
    if hasattr(cls, "__post_init__") or hasattr(cls, "__attrs_post_init__"):
        return True
    if dataclasses.is_dataclass(cls):
        return not all(field.init for field in dataclasses.fields(cls))
    return any(field.converter or not field.init for field in getattr(cls, "__attrs_attrs__", ()))
