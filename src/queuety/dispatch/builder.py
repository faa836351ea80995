"""What builders share: they write once, and warn if they are dropped before that."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from functools import cached_property
from threading import RLock
from typing import Generic, Self, TypeVar

from queuety.dispatch.protocol import DispatchCore
from queuety.errors import JobStateError
from queuety.jobs.context import current_app

T = TypeVar("T")


class Builder(ABC, Generic[T]):
    _accounted_for = True  # until the constructor has got through

    def __init__(self, core: DispatchCore | None) -> None:
        if core is not None:
            self._core = core
        self._connection: object = None
        self._sent: T | None = None
        self._sending = RLock()  # an async connection's tasks share one thread
        self._accounted_for = False

    @cached_property
    def _core(self) -> DispatchCore:
        """For one that was built where no app was current."""
        return current_app()._core

    def using(self, connection: object) -> Self:
        """Write in this connection's transaction."""
        self._check_unsent()
        self._connection = connection
        return self

    def dispatch(self) -> T:
        """Write it. A second call writes nothing more."""
        self._accounted_for = True
        return self._send_once(self._connection)

    async def adispatch(self) -> T:
        """`dispatch`, without blocking the event loop."""
        self._accounted_for = True
        if self._sent is not None:
            return self._sent
        return await self._asend_once()

    async def _asend_once(self) -> T:
        return await self._core.dispatcher.awaited(self._connection, self._send_once)

    def _send_once(self, connection: object) -> T:
        # Noted by the thread that writes, since whoever awaits it may be cancelled meanwhile.
        with self._sending:
            if self._sent is None:
                self._sent = self._send(connection)
            return self._sent

    @abstractmethod
    def _send(self, connection: object) -> T: ...

    def _is_sent(self) -> bool:
        return self._sent is not None

    def _check_unsent(self) -> None:
        if self._is_sent():
            raise JobStateError(f"{self!r} is already written; options must come before dispatch()")

    def __del__(self) -> None:
        if not self._accounted_for:
            message = f"{self!r} was never dispatched: end it with .dispatch()"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
