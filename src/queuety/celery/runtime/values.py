"""Arguments, results and exceptions as JSON, converted as Celery's serializer converts them."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import reduce
from typing import Any

from queuety.errors import PayloadError
from queuety.serialization.errors import Fault
from queuety.serialization.json_values import deeper
from queuety.serialization.tagged import Tagged

_codec = Tagged()
_JSON_KEYS = {None: "null", True: "true", False: "false"}


def encode(what: str, value: object) -> Any:
    try:
        return _codec.dump(_simplified(value, 0), 0)
    except (Fault, ValueError) as fault:  # a key may be a number too long to print
        raise PayloadError(f"{what} cannot be stored: {fault}") from None


def decode(data: object) -> Any:
    return _codec.load(data)


def encode_error(error: BaseException) -> dict[str, Any]:
    cls, args = type(error), [str(error)]
    with suppress(PayloadError):
        args = encode("its arguments", error.args)
    attributes = {}
    for name, value in vars(error).items():
        with suppress(PayloadError):
            attributes[name] = encode(name, value)
    about = {"module": cls.__module__, "name": cls.__qualname__}
    return {**about, "args": args, "attributes": attributes}


def decode_error(
    module: str, name: str, args: list[Any], attributes: dict[str, Any] | None = None
) -> BaseException:
    """Nothing is imported for it, so an unknown class becomes a new one of the same name."""
    path = name.split(".")
    cls: Any = reduce(lambda owner, part: getattr(owner, part, None), path, sys.modules.get(module))
    if not (isinstance(cls, type) and issubclass(cls, Exception)):
        cls = type(path[-1], (Exception,), {"__module__": module})
    values = decode(args)
    error: Exception = cls.__new__(cls)
    error.args = tuple(values)
    with suppress(Exception):  # its constructor may want something other than its `args`
        if list((built := cls(*values)).args) == values:
            error = built
    vars(error).update({key: decode(value) for key, value in (attributes or {}).items()})
    return error


def _simplified(value: Any, depth: int) -> Any:
    """Tuples become lists, keys become text, and a subclass of a JSON type becomes that type."""
    if isinstance(value, list | tuple):
        return [_simplified(item, deeper(depth)) for item in value]
    if isinstance(value, dict):
        return {_key(key): _simplified(item, deeper(depth)) for key, item in value.items()}
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return int(value) if isinstance(value, int) else float(value)
    if hasattr(value, "__json__"):
        return _simplified(value.__json__(), deeper(depth))
    is_lazy_text = type(value).__module__ == "django.utils.functional"
    return str(value) if is_lazy_text and type(value).__name__ == "__proxy__" else value


def _key(key: Any) -> Any:
    if key is None or isinstance(key, bool):
        return _JSON_KEYS[key]
    return str(_simplified(key, 0)) if isinstance(key, str | int | float) else key
