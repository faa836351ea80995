"""What a job returns: JSON, for which more is accepted than in a payload, or a declared type."""

from __future__ import annotations

from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from functools import cached_property
from inspect import Signature
from pathlib import PurePath
from typing import Any, get_args, get_origin

import msgspec

from queuety.errors import PayloadError
from queuety.serialization.codec import Codec
from queuety.serialization.encryption import Keyring, hidden_in
from queuety.serialization.errors import Fault
from queuety.serialization.json_values import Hidden, TooDeep, check_plain, decode_json, write
from queuety.serialization.parameters import resolve_in_function
from queuety.serialization.pydantic_models import is_model
from queuety.serialization.secret_types import holds_secret, is_typed_dict, is_wrapper


def encode_result(value: object, max_bytes: int) -> str:
    """Write the JSON form of `value`."""
    if value is None:
        return "null"
    return write(_result_data(value, _json_form), max_bytes, "result")


def encode_secret_result(annotation: Any, value: object, max_bytes: int, keyring: Keyring) -> str:
    """The same, with whatever `annotation` or the value's own classes call secret encrypted."""
    from queuety.serialization.secrets import marked_as

    data = _result_data(value, lambda part: "" if is_wrapper(type(part)) else _json_form(part))
    try:
        secret = marked_as(annotation, value, data)
    except Fault as fault:
        raise fault.describe("result") from None
    if not any(hidden_in(secret)) and holds_secret(annotation, wrappers=False):
        is_as_declared = data is None or isinstance(value, _class_of(annotation))
        secret = secret if is_as_declared else Hidden(data, value)
    return keyring.write(secret, max_bytes, "result")


def returned_type(annotation: Any) -> Any:
    is_awaited = get_origin(annotation) in (Awaitable, Coroutine)  # by the worker
    return get_args(annotation)[-1] if is_awaited else annotation


def _class_of(annotation: Any) -> type:
    """A class that every value of that type is an instance of. For most types, none is known."""
    if is_typed_dict(annotation):
        return dict
    return annotation if isinstance(annotation, type) else type(None)


def _result_data(value: object, json_form: Callable[[Any], object]) -> Any:
    try:
        data = msgspec.to_builtins(value, str_keys=True, enc_hook=json_form)
        return check_plain(data, 0, arrays=(list, tuple))
    except Fault as fault:
        raise fault.describe("result") from None
    except RecursionError:
        raise TooDeep().describe("result") from None
    except Exception as error:  # serializers and properties are the user's code
        raise PayloadError(f"result: {error}") from error


def _json_form(value: Any) -> object:
    if is_model(type(value)):
        return value.model_dump(mode="json")
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, deque):
        return list(value)
    for number in (int, float):
        if isinstance(value, number):
            return number(value)
    raise Fault(f"{type(value).__name__} has no JSON form")


class TypedResult:
    """A function's result, which comes back as the type that the function is annotated with."""

    def __init__(self, function: Callable[..., Any], annotation: object) -> None:
        self._function = function
        self._annotation = Any if annotation is Signature.empty else annotation

    def encode(self, value: object, max_bytes: int, keyring: Keyring) -> str | None:
        """None if it does not fit the type."""
        try:
            data = self._codec.dump(value, 0)
        except Exception:  # rebuilding a value to check it runs the user's code
            return None
        return keyring.write(data, max_bytes, "result")

    def encode_exactly(self, value: object, max_bytes: int, keyring: Keyring) -> str:
        """For a result that code goes on to use. One that does not fit its type is refused."""
        if value is None or self._annotation is Any:
            return self.encode(value, max_bytes, keyring) or encode_result(value, max_bytes)
        try:
            text = keyring.write(self._codec.dump(value, 0), max_bytes, "result")
        except Fault as fault:
            raise fault.describe("result") from None
        except PayloadError:
            raise
        except Exception as error:  # rebuilding a value to check it runs the user's code
            raise PayloadError(f"result: {error}") from error
        return text

    def decode(self, text: str) -> Any:
        try:
            result = self._codec.load(decode_json(text))
            self._codec.dump(result, 0)  # refuses one that its constructor has changed
        except Fault as fault:
            error = fault.describe(f"the result of {self._function.__qualname__}")
            raise PayloadError(f"{error}; the job's record has it as JSON") from None
        return result

    @cached_property
    def _codec(self) -> Codec:
        from queuety.serialization.codec_lookup import codec_for  # slow to import

        return codec_for(returned_type(resolve_in_function(self._annotation, self._function)))
