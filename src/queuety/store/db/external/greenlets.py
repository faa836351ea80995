"""Running a transition, which is plain synchronous code, on a caller's async connection.

It runs in a greenlet that hands each wait to the caller's task, as SQLAlchemy's async layer does.
A thread would outlive a cancelled task, and go on writing after the caller had rolled back.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy.util import await_only, greenlet_spawn

from queuety.support.extras import require
from queuety.support.threads import in_thread

T = TypeVar("T")


def off_the_loop(call: Callable[[], T]) -> T:
    return await_only(in_thread(call))


class AwaitedPsycopg:
    """Gives psycopg's `AsyncConnection` the `run_sync` that SQLAlchemy's has."""

    def __init__(self, driver: Any) -> None:
        self.driver = driver

    async def run_sync(self, call: Callable[[object], T]) -> T:
        require("greenlet", "postgres")
        return await greenlet_spawn(call, self)

    def cursor(self) -> _AwaitedCursor:
        psycopg = sys.modules["psycopg"]
        return _AwaitedCursor(psycopg.AsyncCursor(self.driver, row_factory=psycopg.rows.tuple_row))


class _AwaitedCursor:
    def __init__(self, cursor: Any) -> None:
        self._cursor = cursor

    @property
    def rowcount(self) -> int:
        return int(self._cursor.rowcount)

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda *arguments: await_only(getattr(self._cursor, method)(*arguments))
