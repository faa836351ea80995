"""Choosing the codec for an annotation."""

from __future__ import annotations

from collections import ChainMap, OrderedDict, abc, deque
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import cached_property, reduce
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

from queuety.serialization import scalars
from queuety.serialization.codec import Codec
from queuety.serialization.containers import Array, Dict, KeyedDict
from queuety.serialization.errors import Fault
from queuety.serialization.generics import Bindings, TypeArgument, bindings_by_class
from queuety.serialization.objects import CheckedRecord, Record, is_record, needs_checking
from queuety.serialization.parameters import unresolved
from queuety.serialization.pydantic_models import Model, is_model
from queuety.serialization.secret_types import is_secret, is_wrapper, mentions_secret
from queuety.serialization.secrets import SecretValue, WrappedSecret
from queuety.serialization.unions import Nullable, OneOf

_UNBOUND: Bindings = {}
_PRIMITIVES = (str, int, bool, NoneType)
_TEXTUAL = (UUID, Decimal, date, timedelta, bytes, bytearray)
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


def codec_for(annotation: Any, bindings: Bindings = _UNBOUND) -> Codec:
    """`bindings` says what the type variables in the annotation stand for."""
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if origin in (Any, object, Final) and not arguments:
        return scalars.Untyped()
    if is_secret(annotation):
        return SecretValue(codec_for(arguments[0], bindings))
    if origin in (Annotated, Final, Required, NotRequired):
        return codec_for(arguments[0], bindings)
    if origin in (Union, UnionType):
        return _for_union(arguments, bindings)
    if origin is Literal:
        return scalars.Choice([(option, codec_for(type(option))) for option in arguments])
    if origin is None:
        return codec_for(NoneType)
    if isinstance(origin, type):
        container = _for_container(origin, arguments, bindings)
        return container or _for_class(origin, lambda: _for_each(arguments, bindings))
    if isinstance(origin, TypeVar):
        return _for_variable(origin, bindings)
    if hasattr(origin, "__supertype__"):  # NewType
        return codec_for(origin.__supertype__)
    if hasattr(origin, "__value__"):  # the `type` statement
        given = dict(zip(origin.__type_params__, _for_each(arguments, bindings), strict=False))
        return Lazy(lambda: codec_for(origin.__value__, given))
    return scalars.Unsupported(repr(annotation))


def _for_each(annotations: tuple[Any, ...], bindings: Bindings) -> list[Codec]:
    return [codec_for(annotation, bindings) for annotation in annotations]


def _for_variable(variable: TypeVar, bindings: Bindings) -> Codec:
    bound = codec_for(variable.__bound__ or Any)
    if variable in bindings:
        return TypeArgument(bindings[variable], bound)
    if variable.__constraints__:
        return TypeArgument(_for_union(variable.__constraints__, _UNBOUND), bound)
    return bound


def _for_class(cls: type, arguments: Callable[[], list[Codec]]) -> Codec:
    if cls in _PRIMITIVES:
        return scalars.Primitive(cls)
    if cls is float:
        return scalars.Float()
    if cls is datetime:
        return scalars.DateTime()
    if cls is time:
        return scalars.Time()
    if cls in _TEXTUAL or issubclass(cls, PurePath):
        return scalars.Textual(cls)
    if issubclass(cls, Enum):
        return scalars.Enumerated(cls)
    if is_wrapper(cls) and not (is_model(cls) or is_record(cls)):
        return WrappedSecret(cls, next(iter(arguments()), None) or _for_wrapped(cls))
    if is_model(cls):
        return Model(cls)
    if is_record(cls):
        kind = CheckedRecord if needs_checking(cls) else Record
        return Lazy(lambda: kind(cls, arguments(), codec_for))
    if hasattr(cls, "__required_keys__"):
        return Lazy(lambda: _for_typed_dict(cls, arguments()))
    return scalars.Unsupported(cls.__name__)


def _for_wrapped(cls: type) -> Codec:
    names = {base.__name__ for base in cls.__mro__}
    return codec_for(bytes if "SecretBytes" in names else Any)


def _for_container(cls: type, arguments: tuple[Any, ...], bindings: Bindings) -> Codec | None:
    first, second, *_ = (*arguments, Any, Any)
    if cls is tuple and arguments and ... not in arguments:
        return Array(tuple, _for_each(arguments, bindings))
    if cls is tuple or cls in _ARRAYS:
        return Array(_ARRAYS.get(cls, cls), codec_for(first, bindings))
    if cls in _SEQUENCES:  # a list never equals a tuple, so remember which it was
        return _for_union((GenericAlias(list, first), GenericAlias(tuple, (first, ...))), bindings)
    if cls in _DICTS:
        return Dict(_DICTS[cls], codec_for(first, bindings), codec_for(second, bindings))
    return None


def _for_typed_dict(cls: Any, arguments: list[Codec]) -> Codec:
    try:
        hints = get_type_hints(cls)
        marked = get_type_hints(cls, include_extras=True)
    except Exception as error:  # an annotation is an arbitrary expression
        raise unresolved(cls.__name__, error) from None
    # `__required_keys__` does not see these marks when annotations are strings.
    required = {key for key in cls.__required_keys__ if get_origin(marked[key]) is not NotRequired}
    required |= {key for key, hint in marked.items() if get_origin(hint) is Required}
    # A TypedDict merges its bases' keys into its own, so their bindings are merged too.
    bindings = ChainMap(*map(dict, bindings_by_class(cls, arguments, codec_for).values()))
    hints |= {key: hint for key, hint in marked.items() if mentions_secret(hint)}
    codecs = {key: codec_for(hint, bindings) for key, hint in hints.items()}
    return KeyedDict(codecs, frozenset(required))


def _for_union(members: tuple[Any, ...], bindings: Bindings) -> Codec:
    if NoneType in members:
        others = tuple(member for member in members if member is not NoneType)
        return Nullable(_for_union(others, bindings))
    if len(members) == 1:
        return codec_for(members[0], bindings)
    if any(get_origin(member) is Annotated for member in members):
        # As one secret, the union is stored as it was before a member became secret.
        bare = tuple(get_args(m)[0] if get_origin(m) is Annotated else m for m in members)
        union = codec_for(reduce(lambda a, b: Union[a, b], bare), bindings)  # noqa: UP007
        return SecretValue(union) if any(map(is_secret, members)) else union
    # An untagged value goes to the first member that takes it, however the union is spelled.
    ordered = sorted(members, key=lambda m: (m not in _PRIMITIVES, m is not float, _name(m)))
    codecs = {_name(member): codec_for(member, bindings) for member in ordered}
    if len(codecs) < len(members):
        raise Fault("two members of this union have the same name, so they cannot be told apart")
    return OneOf(codecs)


def _name(annotation: Any) -> str:
    """Stored in payloads, so it leaves out modules: moving a class must not break them."""
    origin = get_origin(annotation) or annotation
    if origin is Annotated:
        return _name(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return " | ".join(sorted(map(_name, get_args(annotation))))
    name = "..." if origin is ... else getattr(origin, "__name__", repr(origin))
    arguments = ", ".join(map(_name, get_args(annotation)))
    return f"{name}[{arguments}]" if arguments else name
