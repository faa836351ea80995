"""Idle connections, kept for reuse through forks and server restarts.

SQLAlchemy's pool took a quarter of a dispatch's time, for events and limits that we do not need.
"""

from __future__ import annotations

import os
import select
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from queuety.store.db.pipeline import Pipeline

IDLE_CONNECTIONS = 5


class Session:
    """A connection, with the pipeline through which its statements go."""

    def __init__(self, pipeline: Pipeline, socket: int, longest_idle: float) -> None:
        self.pipeline = pipeline
        self.connection = pipeline.connection
        self.used_at = monotonic()
        self._longest_idle = longest_idle
        self._poll = select.poll()
        self._poll.register(socket, select.POLLIN)

    @property
    def is_stale(self) -> bool:
        """An idle connection has nothing to read, unless the server has closed it."""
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


# A forked child keeps these alive: closing them would end its parent's connections.
_inherited: list[Session] = []
