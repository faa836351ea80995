"""Idle connections, kept for reuse through forks and server restarts.

SQLAlchemy's pool took a quarter of a dispatch's time, for events and limits that we do not need.
"""

from __future__ import annotations

import os
import select
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

IDLE_CONNECTIONS = 5


class Session:
    """A connection with its one cursor, which remembers how to send the last statement."""

    def __init__(self, connection: Any, socket: int, longest_idle: float) -> None:
        self.connection = connection
        self.cursor = connection.cursor()
        self.used_at = monotonic()
        self._longest_idle = longest_idle
        self._poll = select.poll()
        self._poll.register(socket, select.POLLIN)

    @property
    def is_stale(self) -> bool:
        """An idle connection has nothing to read, unless the server has said goodbye."""
        return bool(self._poll.poll(0)) or monotonic() - self.used_at > self._longest_idle

    def close(self) -> None:
        with suppress(Exception):  # it may be broken in any way
            self.connection.close()


class Pool:
    def __init__(self, open_session: Callable[[], Session]) -> None:
        self._open_session = open_session
        self._idle: list[Session] = []
        self._pid = os.getpid()

    def take(self) -> Session:
        while session := self._pop():
            if not session.is_stale:
                return session
            session.close()
        return self._open_session()

    def put_back(self, session: Session) -> None:
        if len(self._idle) < IDLE_CONNECTIONS:
            session.used_at = monotonic()
            self._idle.append(session)
        else:
            session.close()

    def close(self) -> None:
        while session := self._pop():
            session.close()

    def _pop(self) -> Session | None:
        if self._pid != os.getpid():
            _inherited.extend(self._idle)
            self._idle, self._pid = [], os.getpid()
        try:
            return self._idle.pop()
        except IndexError:
            return None


# A forked child must not close these, even by letting go: that would hang up on its parent.
_inherited: list[Session] = []
