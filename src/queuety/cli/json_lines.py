"""Payloads as people type them, or save them one to a line."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from queuety import PayloadError
from queuety.serialization import NumberLiteral

# Spaces and \u escapes make a line longer than the payload that is stored.
_LINE_PER_PAYLOAD = 8


def parse_payload(text: str) -> dict[str, Any]:
    try:
        text.encode()
        payload = json.loads(text, parse_float=NumberLiteral)
    except UnicodeEncodeError:
        raise PayloadError("it is not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise PayloadError(f"it is not JSON ({error.msg}: column {error.colno})") from None
    except RecursionError:
        raise PayloadError("it is nested too deeply") from None
    except ValueError:
        raise PayloadError("it holds a number with too many digits") from None
    if not isinstance(payload, dict):
        raise PayloadError('it must be a JSON object, such as {"to": "ada@example.com"}')
    return payload


class JsonLines:
    def __init__(self, file: BinaryIO, max_payload_bytes: int) -> None:
        self.line_number = 0  # of the line last read
        self._file = file
        self._longest = max_payload_bytes * _LINE_PER_PAYLOAD
        # Bytes that are not UTF-8 are let through here, so that their line can be named.
        self._text = io.TextIOWrapper(file, "utf-8-sig", "surrogateescape")

    @property
    def size(self) -> int | None:
        """In bytes, unless it is a pipe."""
        return os.fstat(self._file.fileno()).st_size if self._file.seekable() else None

    def payloads(self, on_progress: Callable[[int], None]) -> Iterator[dict[str, Any]]:
        """`on_progress` gets the bytes read or, for a pipe, the lines."""
        while line := self._text.readline(self._longest + 1):
            self.line_number += 1
            if len(line) > self._longest:
                raise PayloadError("it is far longer than max_payload_bytes")
            if line.strip() in ("[", "{"):
                raise PayloadError("each line must hold one whole JSON object, as `jq -c` writes")
            if line.strip():
                yield parse_payload(line.rstrip())
            if self.line_number % 100 == 0:
                on_progress(self._file.tell() if self._file.seekable() else self.line_number)
