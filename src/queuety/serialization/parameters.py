"""Reading a class's constructor, or a function: its parameters and their annotations."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterator
from dataclasses import InitVar
from functools import lru_cache
from typing import Any, NamedTuple, get_type_hints

from queuety.serialization.errors import Fault
from queuety.serialization.secret_types import mentions_secret
from queuety.support.annotations import annotations_of, signature


class Parameter(NamedTuple):
    name: str
    attribute: str
    annotation: Any
    default: Any
    positional_only: bool
    declarer: type


NO_DEFAULT = inspect.Parameter.empty


def parameters_of(cls: type) -> Iterator[Parameter]:
    owner = next(base for base in cls.__mro__ if _defines_constructor(base))
    # attrs calls the parameter of `_secret` "secret", and hides the type behind a converter.
    attrs_fields = {field.alias: field for field in vars(owner).get("__attrs_attrs__", ())}
    for declared in _declared_by(owner):
        name, attribute, annotation = declared.name, declared.name, declared.annotation
        if field := attrs_fields.get(name):
            attribute, annotation = field.name, field.type or annotation
        declarer = _declarer(owner, attribute, annotation)
        try:
            if declared.kind in (declared.VAR_POSITIONAL, declared.VAR_KEYWORD):
                raise Fault("*args and **kwargs cannot be stored; name each parameter")
            annotation = _resolve(annotation, declarer)
        except Fault as fault:
            raise fault.in_field(name) from None
        positional_only = declared.kind is declared.POSITIONAL_ONLY
        yield Parameter(name, attribute, annotation, declared.default, positional_only, declarer)


@lru_cache(maxsize=4096)
def attribute_names(cls: type) -> dict[str, str]:
    """Each parameter's name, with the attribute that keeps it."""
    return {parameter.name: parameter.attribute for parameter in parameters_of(cls)}


def is_field(cls: type, attribute: str) -> bool:
    """Whether a dataclass or an attrs class declares it, in its constructor or not."""
    names = [field.name for field in getattr(cls, "__attrs_attrs__", ())]
    return attribute in names or attribute in getattr(cls, "__dataclass_fields__", ())


def annotation_of(cls: type, attribute: str) -> Any:
    """The type of an attribute, from the class's body or else from its constructor."""
    for base in cls.__mro__:
        if attribute in (declared := annotations_of(base)):
            return _resolve(declared[attribute], base)
    return next((p.annotation for p in parameters_of(cls) if p.attribute == attribute), Any)


def resolve_in_function(annotation: object, function: Callable[..., Any]) -> Any:
    """The type that an annotation of this function stands for."""
    inner = inspect.unwrap(function)
    local = {variable.__name__: variable for variable in getattr(inner, "__type_params__", ())}
    return _evaluate(annotation, getattr(inner, "__globals__", {}), local)


def _defines_constructor(cls: type) -> bool:
    if getattr(cls, "_is_protocol", False):  # its __init__ is a placeholder
        return False
    return "__init__" in vars(cls) or "_fields" in vars(cls) or hasattr(cls, "__struct_fields__")


def _declared_by(owner: Any) -> list[inspect.Parameter]:
    if owner is object:
        return []
    try:
        if "__init__" in vars(owner) and "__signature__" not in vars(owner):
            return list(signature(owner.__init__).parameters.values())[1:]
        return list(signature(owner).parameters.values())
    except (NameError, ValueError) as error:
        raise Fault(f"cannot read the constructor of {owner.__name__}: {error}") from None


def _declarer(owner: type, attribute: str, annotation: object) -> type:
    """The class that wrote the annotation: an inherited field may come from another module."""
    for base in owner.__mro__:
        declared = annotations_of(base)
        if attribute in declared and declared[attribute] == annotation:
            return base
    return owner


def _resolve(annotation: object, declarer: type) -> Any:
    if annotation is inspect.Parameter.empty:
        return Any
    module = getattr(sys.modules.get(declarer.__module__), "__dict__", {})
    # Nested classes only, or the default in `date: date | None = None` would hide the type.
    local = {name: value for name, value in vars(declarer).items() if isinstance(value, type)}
    local |= {variable.__name__: variable for variable in getattr(declarer, "__type_params__", ())}
    local[declarer.__name__] = declarer
    resolved = _evaluate(annotation, module, local)
    if resolved is InitVar or isinstance(resolved, InitVar):
        raise Fault("an InitVar is not kept, so it cannot be stored; make it a field")
    return resolved


def _evaluate(annotation: object, module: dict[str, Any], local: dict[str, Any]) -> Any:
    # One at a time, so that a name imported only for type checkers matters only where it is used.
    holder = type("Holder", (), {"__annotations__": {"value": annotation}})
    try:
        marked = get_type_hints(holder, module, local, include_extras=True)["value"]
        return marked if mentions_secret(marked) else get_type_hints(holder, module, local)["value"]
    except Exception as error:  # an annotation is an arbitrary expression
        raise unresolved(annotation, error) from None


def unresolved(annotation: object, error: Exception) -> Fault:
    written = getattr(annotation, "__forward_arg__", annotation)
    return Fault(
        f"cannot resolve the annotation {written!r} ({error}); "
        "import its types at module level, outside `if TYPE_CHECKING`"
    )
