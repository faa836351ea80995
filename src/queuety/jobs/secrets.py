"""The secrets of one handler: encrypting what it takes and returns, and reading them back."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, get_args, get_origin

from queuety.errors import ConfigurationError
from queuety.jobs.context import running_job
from queuety.serialization import Keyring, MissingKey, is_encrypted
from queuety.serialization.encryption import hidden_in
from queuety.serialization.errors import Fault
from queuety.serialization.parameters import resolve_in_function
from queuety.serialization.results import encode_secret_result, returned_type
from queuety.serialization.secret_types import by_its_text, holds_secret, mentions_secret
from queuety.support import redaction
from queuety.support.annotations import signature


class Secrets:
    """`function` is what runs the job. Its annotations are read when first needed."""

    def __init__(
        self, keyring: Keyring, function: Callable[..., Any], *, takes_chunks: bool = False
    ) -> None:
        self.keyring = keyring
        self._function = function
        self._takes_chunks = takes_chunks

    @cached_property
    def in_result(self) -> bool:
        """Whether the result cannot be stored without a key."""
        return holds_secret(self.result_type, wrappers=False)

    @cached_property
    def in_dict(self) -> bool:
        """For a named handler: whether its payload is annotated with secrets."""
        return mentions_secret(self._payload)

    def decrypt(self, payload: str) -> str:
        if not is_encrypted(payload):
            return payload
        text, secrets = self.keyring.decrypt(payload)
        if is_in_attempt():
            redaction.remember(secrets)
        return text

    def missing_key(self, payload: str) -> str | None:
        """What this process lacks to run the job, in words."""
        if is_encrypted(payload):
            return self.keyring.missing_for(payload)
        return "an encryption key" if self.in_result and not self.keyring.keys else None

    def marked_dict(self, payload: dict[str, Any]) -> Any:
        from queuety.serialization.secrets import marked_as, secret_keys

        if secret_keys(self._payload) is not None:
            return marked_as(self._payload, payload, payload)
        return {key: marked_as(self._payload, item, item) for key, item in payload.items()}

    def encode_dict(self, name: str, payload: dict[str, Any], max_bytes: int) -> str:
        return self.keyring.write(self.marked_dict(payload), max_bytes, f"the payload of {name!r}")

    def encode_result(self, result: object, max_bytes: int) -> str | None:
        """None if it is no secret. With no key, a `SecretStr` is stored as stars, as in 0.1.0."""
        if self.in_result or (self.keyring.keys and self._may_wrap_result):
            return encode_secret_result(self.result_type, result, max_bytes, self.keyring)
        return None

    @cached_property
    def _may_wrap_result(self) -> bool:
        return holds_secret(self.result_type)

    @cached_property
    def result_type(self) -> Any:
        return self._resolved(self._signature.return_annotation)

    @cached_property
    def parameter_types(self) -> list[Any]:
        parameters = self._signature.parameters.items()
        return [self._resolved(each.annotation) for name, each in parameters if name != "self"]

    @property
    def _payload(self) -> Any:
        return next(iter(self.parameter_types), None)

    @cached_property
    def _signature(self) -> inspect.Signature:
        with suppress(TypeError, ValueError):  # as for a C function
            return signature(self._function)
        return inspect.Signature()

    def _resolved(self, written: object) -> Any:
        if written is inspect.Signature.empty:
            return Any
        try:
            resolved = returned_type(resolve_in_function(written, self._function))
        except Fault:
            return by_its_text(written)
        return _item_of(resolved) if self._takes_chunks else resolved


def is_in_attempt() -> bool:
    job = running_job.get()
    return bool(job and job.id)  # a job that is run inline has no id


def remember_marked(data: Any) -> None:
    for _, each in hidden_in(data):
        redaction.remember([each.data, each.value])


def readable_result(keyring: Keyring, text: str, whose: str) -> str:
    try:
        return keyring.plain(text)
    except MissingKey as missing:
        raise ConfigurationError(
            f"the result of {whose} needs {missing}, which is not in encryption_keys"
        ) from None


def _item_of(annotation: Any) -> Any:
    return get_args(annotation)[0] if get_origin(annotation) in (list, Sequence) else annotation
