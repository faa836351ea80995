"""How threads and signal handlers reach the supervisor while it waits on its pipes."""

from __future__ import annotations

import socket
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto


class Notice(Enum):
    WAKE = auto()
    STOP = auto()
    EVICTED = auto()


@dataclass
class Paused:
    """The queues that are paused now."""

    queues: set[str]


@dataclass
class Held:
    """The holds that have begun, or been made longer."""

    names: set[str]


class Inbox:
    def __init__(self) -> None:
        self._items: deque[object] = deque()
        # Sockets, so that a late post meets a closed object and not a reused descriptor.
        self.reader, self.writer = socket.socketpair()
        self.reader.setblocking(False)
        self.writer.setblocking(False)

    def post(self, item: object) -> None:
        self._items.append(item)
        with suppress(OSError):
            self.writer.send(b".")

    def take(self) -> Iterator[object]:
        with suppress(BlockingIOError):
            self.reader.recv(4096)
        while self._items:
            yield self._items.popleft()

    def close(self) -> None:
        self.reader.close()
        self.writer.close()
