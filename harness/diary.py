"""A file in which jobs note what they did, whichever process runs them."""

import json
import os
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from harness.waiting import wait_until

VARIABLE = "TEST_DIARY"


def note(event: str, **details: object) -> None:
    """One append, so that lines from many processes stay whole."""
    line = json.dumps({"event": event, "at": time.time(), "pid": os.getpid(), **details})
    with Path(os.environ[VARIABLE]).open("ab", buffering=0) as file:
        file.write(f"{line}\n".encode())


def signalled(name: str) -> bool:
    return Path(f"{os.environ[VARIABLE]}.{name}").exists()


def wait_for_signal(name: str) -> None:
    """Hold a job until the test calls `diary.signal(name)`."""
    while not signalled(name):
        time.sleep(0.01)


class Diary:
    def __init__(self, path: Path) -> None:
        self.path = path
        path.touch()

    def entries(self, event: str | None = None) -> list[Any]:
        """What has been noted, in order. Each has `event`, `at`, `pid` and its details."""
        lines = self.path.read_text().split("\n")[:-1]
        noted = (SimpleNamespace(**json.loads(line)) for line in lines)
        return [entry for entry in noted if event in (None, entry.event)]

    def events(self) -> list[str]:
        return [entry.event for entry in self.entries()]

    def wait_for(self, event: str, count: int = 1) -> list[Any]:
        wait_until(lambda: len(self.entries(event)) >= count)
        return self.entries(event)

    def signal(self, name: str) -> None:
        Path(f"{self.path}.{name}").touch()
