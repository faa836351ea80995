"""What a job returns. It need not come back as the same type, so more is accepted."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import msgspec

from queuety.errors import PayloadError
from queuety.jobs.payloads.faults import Fault
from queuety.jobs.payloads.models import is_model
from queuety.jobs.payloads.plain import TooDeep, check_plain, write


def encode_result(value: object, max_bytes: int) -> str:
    """Write the JSON form of `value`."""
    if value is None:
        return "null"
    try:
        data = msgspec.to_builtins(value, str_keys=True, enc_hook=_json_form)
        check_plain(data, 0, arrays=(list, tuple))
    except Fault as fault:
        raise fault.describe("result") from None
    except RecursionError:
        raise TooDeep().describe("result") from None
    except Exception as error:  # serializers and properties are the user's code
        raise PayloadError(f"result: {error}") from error
    return write(data, max_bytes, "result")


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
