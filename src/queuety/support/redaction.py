"""Keeping the running job's secrets out of stored errors and log lines."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from contextvars import ContextVar

MASK = "•••"
SHORT = 4  # a shorter secret is replaced only as a whole word, or no traceback would be legible

# Each attempt runs in a context of its own, which its callbacks share.
_texts: ContextVar[set[str] | None] = ContextVar("queuety_secret_texts", default=None)


def remember(secret: object) -> None:
    """Redact this value, and whatever it contains, for the rest of the attempt."""
    if (texts := _texts.get()) is None:
        _texts.set(texts := set())
    texts.update(text for text in _texts_of(secret) if text.strip())


def keep_in(texts: set[str]) -> None:
    """Redact these too, and add to this set whatever the attempt remembers."""
    if (own := _texts.get()) is not texts:
        texts.update(own or ())
        _texts.set(texts)


def remembered() -> frozenset[str]:
    return frozenset(_texts.get() or ())


def has_secrets() -> bool:
    return bool(_texts.get())


def redact(text: str) -> str:
    for secret in sorted(_texts.get() or (), key=len, reverse=True):
        if len(secret) >= SHORT:
            text = text.replace(secret, MASK)
        elif secret in text:
            text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", MASK, text)
    return text


def redact_record(record: logging.LogRecord) -> bool:
    """A logging filter. The exception becomes text, since any formatter would quote it."""
    if has_secrets():
        with suppress(Exception):  # a bad format is for the handler to report
            record.msg, record.args = redact(record.getMessage()), ()
        if record.exc_info:
            text = redact(logging.Formatter().formatException(record.exc_info))
            record.exc_text = text.encode(errors="backslashreplace").decode()
            record.exc_info = None
    return True


def _texts_of(value: object) -> Iterator[str]:
    if isinstance(value, dict | list | tuple | set | frozenset):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_of(item)
    elif isinstance(value, str):
        yield from (value, repr(value)[1:-1], json.dumps(value)[1:-1])
    elif isinstance(value, bytes | bytearray):
        yield from (repr(bytes(value))[2:-1], value.decode(errors="replace"))
    elif value is not None and not isinstance(value, bool):
        yield str(value)


for _name in ("queuety", "queuety.worker"):
    logging.getLogger(_name).addFilter(redact_record)
