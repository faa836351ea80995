"""A function's arguments as a payload: one key for each parameter, `*args` and `**kwargs` too."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from inspect import Parameter
from types import GenericAlias
from typing import Any, ClassVar, ParamSpecArgs, ParamSpecKwargs, Unpack, get_args, get_origin

from queuety.serialization.codec import Codec
from queuety.serialization.errors import Fault, wrong_type
from queuety.serialization.parameters import resolve_in_function


class Arguments:
    """The attributes of an instance are one call's arguments, by parameter, defaults included.

    A parameter may have any name, so nothing else is ever read from an instance.
    """

    _function: ClassVar[Callable[..., Any]]
    _signature: ClassVar[inspect.Signature]


class ArgumentsCodec(Codec):
    def __init__(self, cls: type[Arguments]) -> None:
        self._cls = cls
        self._fields: list[tuple[str, type | None, Codec]] = []
        self._defaults: dict[str, Any] = {}
        self._unstorable: set[str] = set()  # such a default, a sentinel say, is left to the worker
        for name, parameter in cls._signature.parameters.items():
            codec = _codec_of(parameter, cls._function)
            self._fields.append((name, codec.verbatim, codec))
            if parameter.default is not Parameter.empty:
                self._defaults[name] = parameter.default
                try:
                    codec.dump(parameter.default, 1)
                except Fault:
                    self._unstorable.add(name)

    def dump(self, value: Arguments, depth: int) -> dict[str, Any]:
        given, data = vars(value), {}
        for name, verbatim, codec in self._fields:
            item = given[name]
            if type(item) is verbatim:
                data[name] = item
            elif name not in self._unstorable or item is not self._defaults[name]:
                try:
                    data[name] = codec.dump(item, depth + 1)
                except Fault as fault:
                    raise fault.in_field(name) from None
        return data

    def load(self, data: Any) -> Arguments:
        if type(data) is not dict:
            raise wrong_type("a JSON object", data)
        arguments = object.__new__(self._cls)
        values = vars(arguments)
        for name, verbatim, codec in self._fields:
            try:
                if name in data:
                    item = data[name]
                    values[name] = item if type(item) is verbatim else codec.load(item)
                else:
                    values[name] = self._default_of(name)
            except Fault as fault:
                raise fault.in_field(name) from None
        return arguments

    def _default_of(self, name: str) -> Any:
        if name in self._defaults:
            return self._defaults[name]
        match self._cls._signature.parameters[name].kind:
            case Parameter.VAR_POSITIONAL:
                return ()
            case Parameter.VAR_KEYWORD:
                return {}
        raise Fault("is missing from the stored payload, with no default")


class _Unusable(Codec):
    """For an annotation that cannot be read, which matters only if the argument is given."""

    def __init__(self, reason: str) -> None:
        self._reason = reason

    def dump(self, value: Any, depth: int) -> Any:
        raise Fault(self._reason)

    def load(self, data: Any) -> Any:
        raise Fault(self._reason)


def _codec_of(parameter: Parameter, function: Callable[..., Any]) -> Codec:
    # Slow to import, with all their types.
    from queuety.serialization.codec_lookup import codec_for
    from queuety.serialization.containers import Array, Dict
    from queuety.serialization.tagged import Tagged

    try:
        annotation = parameter.annotation
        if annotation is not Parameter.empty:
            annotation = resolve_in_function(annotation, function)
        if getattr(annotation, "__unpacked__", False):  # newer Pythons do not make it an Unpack
            return codec_for(GenericAlias(tuple, get_args(annotation)))
        if get_origin(annotation) is Unpack:  # it describes all of *args or **kwargs at once
            [annotation] = get_args(annotation)
            if isinstance(get_origin(annotation) or annotation, type):
                return codec_for(annotation)
            annotation = Parameter.empty
        is_unsaid = annotation is Parameter.empty or isinstance(
            annotation, ParamSpecArgs | ParamSpecKwargs
        )
        codec = Tagged() if is_unsaid else codec_for(annotation)
    except Fault as fault:
        codec = _Unusable(str(fault))
    if parameter.kind is Parameter.VAR_POSITIONAL:
        return Array(tuple, codec)
    return Dict(dict, codec_for(str), codec) if parameter.kind is Parameter.VAR_KEYWORD else codec
