"""The one file to which jobs, producers and faults append what they did."""

import os
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec

VARIABLE = "CHAOS_LOG"


class Entry(msgspec.Struct, array_like=True):
    event: str
    key: str
    detail: str | int
    at: float
    process: int
    parent: int  # of a job's process, its supervisor


def note(event: str, key: str, detail: str | int = "") -> None:
    """One write, so that a line is whole or absent however its process dies."""
    entry = Entry(event, key, detail, time.time(), os.getpid(), _PARENT)
    os.write(_descriptor(os.environ[VARIABLE]), msgspec.json.encode(entry) + b"\n")


class Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0

    def new_entries(self) -> Iterator[Entry]:
        with self._path.open("rb") as file:
            file.seek(self._offset)
            for line in file:
                if line.endswith(b"\n"):
                    self._offset += len(line)
                    yield msgspec.json.decode(line, type=Entry)


@cache
def _descriptor(path: str) -> int:
    return os.open(path, os.O_WRONLY | os.O_APPEND)


_PARENT = os.getppid()  # read early, since an orphan gets another
