"""Encrypting the secret parts of a payload or a result.

Each secret is replaced by a placeholder, which no release takes for a real value. All of them, with
their paths and the job's corrections, go into one Fernet token in the last entry:

    {"user":7,"card":{"***":{}},"$queuety":{"key":"1f0c9a2e","token":"gAAA...","cipher":"fernet"}}

`key` is the key's fingerprint. Anything but an object is first wrapped as `{"$value": ...}`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec import DecodeError

from queuety.errors import ConfigurationError, PayloadError
from queuety.serialization.json_values import (
    CORRECTIONS_KEY,
    ENCRYPTED_END,
    ENCRYPTED_START,
    PLACEHOLDER,
    WRAPPED_KEY,
    HasSecret,
    Hidden,
    decode_with_literals,
    revealed,
    to_bytes,
    write,
)
from queuety.support.extras import require

Path = tuple[str | int, ...]

_NO_LIMIT = 2**63


class MissingKey(PayloadError):
    """The job is left for a worker that has the key."""


class Keyring:
    """An app's `encryption_keys`: the first encrypts, and all decrypt."""

    def __init__(self, keys: Sequence[str] = ()) -> None:
        self.keys = keys

    def replace(self, keys: Sequence[str]) -> None:
        self.keys = keys
        vars(self).pop("_ciphers", None)

    def require(self, what: str) -> None:
        if not self.keys:
            raise NoKeys(f"{what} has a secret, and there is no key: set encryption_keys")

    def write(self, data: Any, max_bytes: int, what: str) -> str:
        """Write data that may have secrets."""
        try:
            return write(data, max_bytes, what)
        except HasSecret:
            return self.encrypt(data, max_bytes, what)

    def encrypt(self, data: Any, max_bytes: int, what: str, correction: Any = None) -> str:
        """Write data in which secrets are marked."""
        secrets = list(hidden_in(data))
        is_optional = all(each.is_optional for _, each in [*secrets, *hidden_in(correction)])
        if is_optional and not self.keys:
            entry = {CORRECTIONS_KEY: correction} if correction else {}
            return write(revealed(data | entry if entry else data), max_bytes, what)
        if not self.keys:
            self.require(what + "".join(f".{step}" for path, _ in secrets[:1] for step in path))
        content = [[(path, each.data) for path, each in secrets], revealed(correction)]
        fingerprint, cipher = next(iter(self._ciphers.items()))
        token = cipher.encrypt(write(content, _NO_LIMIT, what).encode()).decode()
        shown = _with_placeholders(data)
        if type(data) is not dict or WRAPPED_KEY in data:
            shown = {WRAPPED_KEY: shown}
        shown.pop(CORRECTIONS_KEY, None)
        shown[CORRECTIONS_KEY] = {"key": fingerprint, "token": token, "cipher": "fernet"}
        return write(shown, max_bytes, what)

    def decrypt(self, text: str) -> tuple[str, list[Any]]:
        """The text that would have been stored were nothing secret, and the secrets in it."""
        try:
            stored = decode_with_literals(text)
            entry = stored.pop(CORRECTIONS_KEY)
            if entry["key"] not in self._ciphers:
                raise MissingKey(f"the encryption key {entry['key']}")
            secrets, correction = decode_with_literals(self._open(entry["key"], entry["token"]))
            root = [stored.get(WRAPPED_KEY, stored)]
            for path, value in secrets:
                steps: Path = (0, *path)
                holder: Any = root
                for step in steps[:-1]:
                    holder = holder[step]
                holder[steps[-1]] = value
            if correction:
                root[0][CORRECTIONS_KEY] = correction
        except (AttributeError, LookupError, TypeError, ValueError, DecodeError) as error:
            if isinstance(error, MissingKey):
                raise
            raise PayloadError("the stored secret is corrupt") from None
        return to_bytes(root[0]).decode(), [value for _, value in secrets]

    def plain(self, text: str) -> str:
        return self.decrypt(text)[0] if is_encrypted(text) else text

    def missing_for(self, text: str) -> str | None:
        """The key that this encrypted text needs, in words, unless it is here."""
        fingerprint = text.rpartition(ENCRYPTED_START)[2][:8]
        is_here = fingerprint in map(_fingerprint, self.keys) or not fingerprint.isalnum()
        return None if is_here else f"the encryption key {fingerprint}"

    def digests(self, message: bytes) -> list[str]:
        """One keyed hash for each key, so that nobody can test guesses against a stored one."""
        return [_derived(_derived(key, b"twins"), message) for key in self.keys]

    def _open(self, fingerprint: str, token: str) -> bytes:
        try:
            opened: bytes = self._ciphers[fingerprint].decrypt(token)
        except require("cryptography.fernet", "encryption").InvalidToken:
            raise ValueError from None
        return opened

    @cached_property
    def _ciphers(self) -> dict[str, Any]:
        return {
            _fingerprint(key): require("cryptography.fernet", "encryption").Fernet(key)
            for key in self.keys
        }


class NoKeys(ConfigurationError, PayloadError):
    """Also a `PayloadError`, as which 0.1.0 refused a `SecretStr`."""


def is_encrypted(text: object) -> bool:
    return type(text) is str and text.endswith(ENCRYPTED_END)


def hidden_in(data: Any, path: Path = ()) -> Iterator[tuple[Path, Hidden]]:
    if type(data) is Hidden:
        yield path, data
    elif type(data) in (dict, list, tuple):
        for key, item in data.items() if type(data) is dict else enumerate(data):
            yield from hidden_in(item, (*path, key))


def _with_placeholders(data: Any) -> Any:
    if type(data) is dict:
        return {key: _with_placeholders(item) for key, item in data.items()}
    if type(data) in (list, tuple):
        return [_with_placeholders(item) for item in data]
    return PLACEHOLDER if type(data) is Hidden else data


def _fingerprint(key: str) -> str:
    return _derived(key, b"fingerprint")[:8]


def _derived(key: str, message: bytes) -> str:
    import hmac

    return hmac.digest(key.encode(), message, "sha256").hex()
