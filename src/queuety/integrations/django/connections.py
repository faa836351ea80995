"""Treating Django's connections round an attempt as Django does round a request."""

from __future__ import annotations

from contextlib import AsyncExitStack, suppress
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.db import Error, connections


def in_transaction(database: Any) -> bool:
    """The transactions that a `TestCase` wraps round a test do not count."""
    if database.in_atomic_block:
        return not all(block._from_testcase for block in database.atomic_blocks)
    return database.connection is not None and not database.autocommit


class FreshConnections:
    def __enter__(self) -> None:
        opened = _open_connections()
        self._callers = [database for database in opened if database.in_atomic_block]  # a flush's
        for database in opened:
            if database not in self._callers:
                _close_unless(database, _is_sound(database) and database.is_usable())

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # A timeout lands anywhere, even in the middle of Django's or the driver's bookkeeping.
        was_interrupted = kind is not None and not issubclass(kind, Exception)
        for database in _open_connections():
            if database not in self._callers:
                _close_unless(database, not was_interrupted and _is_sound(database))
                database.queries_log.clear()

    async def __aenter__(self) -> None:
        """The ORM gets a thread for this attempt, and so connections, as for an ASGI request."""
        self._stack = AsyncExitStack()
        await self._stack.enter_async_context(ThreadSensitiveContext())
        self._stack.push_async_callback(sync_to_async(_close_all))

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()


def _open_connections() -> list[Any]:
    return [found for found in connections.all(initialized_only=True) if found.connection]


def _is_sound(database: Any) -> bool:
    if database.in_atomic_block:
        return False
    with suppress(Error):
        database.close_if_unusable_or_obsolete()
    return database.connection is not None


def _close_unless(database: Any, is_worth_keeping: bool) -> None:
    if not is_worth_keeping:
        # Else Django would hold on to it, for the end of a block that has been abandoned.
        database.in_atomic_block = database.closed_in_transaction = False
        with suppress(Error):
            database.close()


def _close_all() -> None:
    for database in _open_connections():
        _close_unless(database, False)
