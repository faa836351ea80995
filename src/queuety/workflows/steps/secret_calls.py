"""Calling a step of a run that has secrets."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import Any

import msgspec

from queuety.errors import Bury, PayloadError
from queuety.jobs.context import current_job
from queuety.jobs.secrets import Secrets
from queuety.serialization import MissingKey, decode_json, encode_result
from queuety.workflows import secrets
from queuety.workflows.plan import SecretKeys


def call_with_secrets(handle: Callable[..., Any], given: list[Any], payload: dict[str, Any]) -> Any:
    """It gets plain values, and what it returns under a secret key is encrypted."""
    core = current_job().app._core
    keyring, keys = core.registry.keyring, msgspec.convert(payload["secret"], SecretKeys)
    if not keyring.keys:
        raise MissingKey("an encryption key")

    def encrypted(result: object) -> Any:
        try:
            data = decode_json(encode_result(result, core.settings.max_payload_bytes))
        except PayloadError as error:
            raise Bury(f"its result could not be stored: {error}") from None
        if "item" not in payload:
            return secrets.encrypt_state(data, keys, keyring) if type(data) is dict else data
        is_secret = payload["result_key"] in keys.all or Secrets(keyring, handle).in_result
        return secrets.encrypt_item(data, keyring) if is_secret else data

    async def when_done(result: Awaitable[object]) -> Any:
        return encrypted(await result)

    result = handle(*(secrets.decrypt(each, keyring) for each in given))
    return when_done(result) if isawaitable(result) else encrypted(result)
