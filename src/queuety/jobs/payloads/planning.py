"""Choosing the codec for an annotation."""

from __future__ import annotations

from collections import OrderedDict, abc, deque
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import cached_property
from pathlib import PurePath
from types import GenericAlias, NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Final,
    Literal,
    NotRequired,
    Required,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)
from uuid import UUID

from queuety.jobs.payloads import scalars
from queuety.jobs.payloads.codec import Codec
from queuety.jobs.payloads.containers import Array, Dict, KeyedDict
from queuety.jobs.payloads.faults import Fault
from queuety.jobs.payloads.models import Model, is_model
from queuety.jobs.payloads.parameters import unresolved
from queuety.jobs.payloads.records import CheckedRecord, Record, is_record, needs_checking
from queuety.jobs.payloads.unions import Nullable, OneOf

_PRIMITIVES = (str, int, bool, NoneType)
_TEXTUAL = (UUID, Decimal, date, time, timedelta, bytes, bytearray)
_SEQUENCES = (abc.Sequence, abc.Collection, abc.Iterable)
_ARRAYS: dict[object, type] = {
    **{cls: cls for cls in (list, set, frozenset, deque)},
    abc.MutableSequence: list,
    abc.Set: frozenset,
    abc.MutableSet: set,
}
_DICTS: dict[object, type] = {
    **dict.fromkeys((dict, abc.Mapping, abc.MutableMapping), dict),
    OrderedDict: OrderedDict,
}


class Lazy(Codec):
    """Plans on first use, so that a type can refer to itself."""

    def __init__(self, plan: Callable[[], Codec]) -> None:
        self.plan = plan

    @cached_property
    def codec(self) -> Codec:
        return self.plan()

    def dump(self, value: Any, depth: int) -> Any:
        return self.codec.dump(value, depth)

    def load(self, data: Any) -> Any:
        return self.codec.load(data)


def codec_for(annotation: Any) -> Codec:
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if origin in (Any, object, Final) and not arguments:
        return scalars.Untyped()
    if origin in (Annotated, Final):
        return codec_for(arguments[0])
    if origin in (Union, UnionType):
        return _for_union(arguments)
    if origin is Literal:
        return scalars.Choice([(option, codec_for(type(option))) for option in arguments])
    if origin is None:
        return codec_for(NoneType)
    if isinstance(origin, type):
        return _for_container(origin, arguments) or _for_class(origin)
    if isinstance(origin, TypeVar):
        return codec_for(origin.__bound__ or Any)
    if hasattr(origin, "__supertype__"):  # NewType
        return codec_for(origin.__supertype__)
    if hasattr(origin, "__value__"):  # the `type` statement
        return Lazy(lambda: codec_for(origin.__value__))
    return scalars.Unsupported(repr(annotation))


def _for_class(cls: type) -> Codec:
    if cls in _PRIMITIVES:
        return scalars.Primitive(cls)
    if cls is float:
        return scalars.Float()
    if cls is datetime:
        return scalars.DateTime()
    if cls in _TEXTUAL or issubclass(cls, PurePath):
        return scalars.Textual(cls)
    if issubclass(cls, Enum):
        return scalars.Enumerated(cls)
    if is_model(cls):
        return Model(cls)
    if is_record(cls):
        return Lazy(lambda: (CheckedRecord if needs_checking(cls) else Record)(cls, codec_for))
    if hasattr(cls, "__required_keys__"):
        return Lazy(lambda: _for_typed_dict(cls))
    return scalars.Unsupported(cls.__name__)


def _for_container(cls: type, arguments: tuple[Any, ...]) -> Codec | None:
    first, second, *_ = (*arguments, Any, Any)
    if cls is tuple and arguments and ... not in arguments:
        return Array(tuple, [codec_for(argument) for argument in arguments])
    if cls is tuple or cls in _ARRAYS:
        return Array(_ARRAYS.get(cls, cls), codec_for(first))
    if cls in _SEQUENCES:  # a list never equals a tuple, so remember which it was
        return _for_union((GenericAlias(list, first), GenericAlias(tuple, (first, ...))))
    if cls in _DICTS:
        return Dict(_DICTS[cls], codec_for(first), codec_for(second))
    return None


def _for_typed_dict(cls: Any) -> Codec:
    try:
        hints = get_type_hints(cls)
        marked = get_type_hints(cls, include_extras=True)
    except Exception as error:  # an annotation is an arbitrary expression
        raise unresolved(cls.__name__, error) from None
    # `__required_keys__` does not see these marks when annotations are strings.
    required = {key for key in cls.__required_keys__ if get_origin(marked[key]) is not NotRequired}
    required |= {key for key, hint in marked.items() if get_origin(hint) is Required}
    return KeyedDict({key: codec_for(hint) for key, hint in hints.items()}, frozenset(required))


def _for_union(members: tuple[Any, ...]) -> Codec:
    if NoneType in members:
        return Nullable(_for_union(tuple(member for member in members if member is not NoneType)))
    if len(members) == 1:
        return codec_for(members[0])
    # An untagged value goes to the first member that takes it, however the union is spelled.
    ordered = sorted(members, key=lambda m: (m not in _PRIMITIVES, m is not float, _name(m)))
    codecs = {_name(member): codec_for(member) for member in ordered}
    if len(codecs) < len(members):
        raise Fault("two members of this union have the same name, so they cannot be told apart")
    return OneOf(codecs)


def _name(annotation: Any) -> str:
    """Stored in payloads, so it leaves out modules: moving a class must not break them."""
    origin = get_origin(annotation) or annotation
    if origin in (Union, UnionType):
        return " | ".join(sorted(map(_name, get_args(annotation))))
    name = "..." if origin is ... else getattr(origin, "__name__", repr(origin))
    arguments = ", ".join(map(_name, get_args(annotation)))
    return f"{name}[{arguments}]" if arguments else name
