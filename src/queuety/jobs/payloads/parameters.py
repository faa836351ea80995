"""Reading a class's constructor: its parameters, their attributes and their annotations."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterator
from dataclasses import InitVar
from typing import Any, NamedTuple, get_type_hints

from queuety.jobs.payloads.faults import Fault


class Parameter(NamedTuple):
    name: str
    attribute: str
    annotation: Any
    default: Any
    positional_only: bool


NO_DEFAULT = inspect.Parameter.empty


def parameters_of(cls: type) -> Iterator[Parameter]:
    owner = next(base for base in cls.__mro__ if _defines_constructor(base))
    # attrs calls the parameter of `_secret` "secret", and hides the type behind a converter.
    attrs_fields = {field.alias: field for field in vars(owner).get("__attrs_attrs__", ())}
    for declared in _declared_by(owner):
        name, attribute, annotation = declared.name, declared.name, declared.annotation
        if field := attrs_fields.get(name):
            attribute, annotation = field.name, field.type or annotation
        try:
            if declared.kind in (declared.VAR_POSITIONAL, declared.VAR_KEYWORD):
                raise Fault("*args and **kwargs cannot be stored; name each parameter")
            annotation = _resolve(annotation, _declarer(owner, attribute, annotation))
        except Fault as fault:
            raise fault.in_field(name) from None
        positional_only = declared.kind is declared.POSITIONAL_ONLY
        yield Parameter(name, attribute, annotation, declared.default, positional_only)


def _defines_constructor(cls: type) -> bool:
    if getattr(cls, "_is_protocol", False):  # its __init__ is a placeholder
        return False
    return "__init__" in vars(cls) or "_fields" in vars(cls) or hasattr(cls, "__struct_fields__")


def _declared_by(owner: Any) -> list[inspect.Parameter]:
    if owner is object:
        return []
    try:
        if "__init__" in vars(owner) and "__signature__" not in vars(owner):
            return list(inspect.signature(owner.__init__).parameters.values())[1:]
        return list(inspect.signature(owner).parameters.values())
    except (NameError, ValueError) as error:
        raise Fault(f"cannot read the constructor of {owner.__name__}: {error}") from None


def _declarer(owner: type, attribute: str, annotation: object) -> type:
    """The class that wrote the annotation: an inherited field may come from another module."""
    for base in owner.__mro__:
        if inspect.get_annotations(base).get(attribute) is annotation:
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
    # One at a time, so that a name imported only for type checkers matters only where it is used.
    holder = type("Holder", (), {"__annotations__": {"value": annotation}})
    try:
        resolved = get_type_hints(holder, module, local)["value"]
    except Exception as error:  # an annotation is an arbitrary expression
        raise unresolved(annotation, error) from None
    if resolved is InitVar or isinstance(resolved, InitVar):
        raise Fault("an InitVar is not kept, so it cannot be stored; make it a field")
    return resolved


def unresolved(annotation: object, error: Exception) -> Fault:
    return Fault(
        f"cannot resolve the annotation {annotation!r} ({error}); "
        "import its types at module level, outside `if TYPE_CHECKING`"
    )
