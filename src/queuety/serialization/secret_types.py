"""Which annotations say that a value is secret."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

from queuety.support.annotations import annotations_of

T = TypeVar("T")


class _Mark:
    def __repr__(self) -> str:
        return "queuety.Secret"


MARK = _Mark()

Secret: TypeAlias = Annotated[T, MARK]
"""`Secret[str]` is a plain `str` in the job, and is encrypted in the database."""


def is_secret(annotation: object) -> bool:
    """Whether it is `Secret[...]` itself."""
    is_annotated = get_origin(annotation) is Annotated
    return is_annotated and any(each is MARK for each in get_args(annotation)[1:])


def is_wrapper(cls: object) -> bool:
    """Whether it is a class like Pydantic's `SecretStr`."""
    return isinstance(cls, type) and hasattr(cls, "get_secret_value")


def is_typed_dict(cls: object) -> bool:
    return hasattr(cls, "__required_keys__")


def mentions_secret(annotation: object) -> bool:
    """Whether `Secret` is written in it, or in a `TypedDict`, whose values are plain dicts."""
    return any(map(is_secret, _parts(annotation, set(), into_classes=False)))


def holds_secret(annotation: object, *, wrappers: bool = True) -> bool:
    """Whether a value of this type may have a secret in it, at any depth."""
    parts = _parts(annotation, set(), into_classes=True)
    return any(is_secret(part) or (wrappers and is_wrapper(part)) for part in parts)


@lru_cache(maxsize=4096)
def secret_fields(cls: type) -> frozenset[str]:
    return frozenset(name for name, hint in _fields(cls).items() if mentions_secret(hint))


def by_its_text(unresolved: object) -> Any:
    """An annotation may name what only a type checker imports, and must not pass for plain then."""
    return Annotated[Any, MARK] if re.search(r"\bSecret\[", str(unresolved)) else Any


def _parts(annotation: Any, seen: set[int], *, into_classes: bool) -> Iterator[Any]:
    origin, inner = get_origin(annotation) or annotation, list(get_args(annotation))
    yield from (annotation, origin)
    if origin is Literal:
        return
    if origin is Annotated:
        inner = inner[:1]
    elif id(origin) not in seen:
        if is_typed_dict(origin) or (into_classes and isinstance(origin, type)):
            seen.add(id(origin))
            inner += _fields(origin).values()
        elif not isinstance(origin, type):
            seen.add(id(origin))
            with suppress(AttributeError, NameError):  # a NewType, or the `type` statement
                inner.append(getattr(origin, "__supertype__", None) or origin.__value__)
    for part in inner:
        yield from _parts(part, seen, into_classes=into_classes)


def _fields(cls: Any) -> dict[str, Any]:
    """The annotation of each attribute or key."""
    from queuety.serialization.errors import Fault
    from queuety.serialization.objects import is_record
    from queuety.serialization.parameters import parameters_of
    from queuety.serialization.pydantic_models import is_model

    if is_model(cls):
        return {name: field.rebuild_annotation() for name, field in cls.model_fields.items()}
    if not (is_typed_dict(cls) or is_record(cls)):
        return {}
    with suppress(NameError, TypeError, Fault):
        if is_typed_dict(cls):
            return get_type_hints(cls, include_extras=True)
        return {each.attribute: each.annotation for each in parameters_of(cls)}
    return {name: by_its_text(written) for name, written in annotations_of(cls).items()}
