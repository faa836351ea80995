"""How threads and signal handlers reach the supervisor while it waits on its pipes."""

from __future__ import annotations

import socket
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto


class News(Enum):
    WAKE = auto()
    STOP = auto()
    EVICTED = auto()


class Inbox:
    def __init__(self) -> None:
        self._items: deque[object] = deque()
        # Sockets, so that a late post meets a closed object and not a reused descriptor.
        self.bell, self.clapper = socket.socketpair()
        self.bell.setblocking(False)
        self.clapper.setblocking(False)

    def post(self, item: object) -> None:
        self._items.append(item)
        with suppress(OSError):
            self.clapper.send(b".")

    def take(self) -> Iterator[object]:
        with suppress(BlockingIOError):
            self.bell.recv(4096)
        while self._items:
            yield self._items.popleft()

    def close(self) -> None:
        self.bell.close()
        self.clapper.close()
