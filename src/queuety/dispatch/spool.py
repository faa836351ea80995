"""Buffering a batch's drafts on disk, so that users' code has all run before we take a lock."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from operator import attrgetter
from typing import IO

import msgspec

from queuety.errors import DatabaseUnavailable
from queuety.jobs.drafts import Draft

CHUNK_JOBS = 2000
CHUNK_CHARACTERS = 1_000_000
IN_MEMORY_BYTES = 4_000_000

_PARENTS = attrgetter("after")


class Spool:
    """Drafts that can be read again and again, as a retried transaction needs."""

    def __init__(self, file: IO[bytes], drafts: Iterable[Draft]) -> None:
        self._file = file
        self._sizes: list[int] = []
        self.count = 0
        self.has_parents = False
        self.amend: Callable[[Draft], None] | None = None  # applied to each draft as it is read
        for chunk in _chunks(drafts):
            self._write(chunk)
            self.count += len(chunk)
            self.has_parents = self.has_parents or any(map(_PARENTS, chunk))

    def chunks(self) -> Iterator[list[Draft]]:
        self._file.seek(0)
        for size in self._sizes:
            chunk = msgspec.msgpack.decode(self._file.read(size), type=list[Draft])
            if self.amend:
                for draft in chunk:
                    self.amend(draft)
            yield chunk

    def __iter__(self) -> Iterator[Draft]:
        return (draft for chunk in self.chunks() for draft in chunk)

    def _write(self, chunk: list[Draft]) -> None:
        try:
            self._sizes.append(self._file.write(msgspec.msgpack.encode(chunk)))
            self._file.flush()  # so that a full disk shows here, and not at the first read
        except OSError as error:
            raise DatabaseUnavailable(
                f"a large batch waits in a temporary file, which could not be written: {error}. "
                "Make room, or set TMPDIR to another folder"
            ) from error


@contextmanager
def spooled(drafts: Iterable[Draft]) -> Iterator[Spool]:
    from tempfile import SpooledTemporaryFile  # slow to import, and only a batch needs it

    file = SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115
    try:
        yield Spool(file, drafts)
    finally:
        with suppress(OSError):  # closing tries a failed write again
            file.close()


def _chunks(drafts: Iterable[Draft]) -> Iterator[list[Draft]]:
    chunk, size = [], 0
    for draft in drafts:
        chunk.append(draft)
        size += len(draft.payload)
        if len(chunk) == CHUNK_JOBS or size > CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
