"""The one file to which jobs, producers and faults append what they did."""

import os
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

VARIABLE = "CHAOS_LOG"
Answer = TypeVar("Answer")


class Entry(msgspec.Struct, array_like=True):
    event: str
    key: str
    detail: Any
    at: float
    process: int
    parent: int  # of a job's process, its supervisor


def note(event: str, key: str, detail: Any = "") -> None:
    """One write, so that a line is whole or absent however its process dies."""
    entry = Entry(event, key, detail, time.time(), os.getpid(), _PARENT)
    os.write(_descriptor(os.environ[VARIABLE]), msgspec.json.encode(entry) + b"\n")


def called(name: str, key: str, call: Callable[[], Answer], about: Any = None) -> Answer:
    """Make a producer's call, and note when it began, when it returned and what it gave."""
    note("call", key, [name, about])
    answer = call()
    note("answer", key, answer)
    return answer


def is_first_time(key: str) -> bool:
    """True once for each key, in whichever process asks first."""
    try:
        Path(os.environ[VARIABLE]).with_name(f"seen-{key.replace('/', '-')}").touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


class Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0

    def new_entries(self) -> Iterator[Entry]:
        with self._path.open("rb") as file:
            file.seek(self._offset)
            for line in file:
                if not line.endswith(b"\n"):
                    return  # it is being written, and its rest would pass for the next line
                self._offset += len(line)
                yield msgspec.json.decode(line, type=Entry)


@cache
def _descriptor(path: str) -> int:
    return os.open(path, os.O_WRONLY | os.O_APPEND)


_PARENT = os.getppid()  # read early, since an orphan gets another
