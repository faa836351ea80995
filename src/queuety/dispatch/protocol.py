"""What dispatching needs from an app."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from queuety.app import Queuety
    from queuety.config.settings import Settings
    from queuety.dispatch.dispatcher import Dispatcher
    from queuety.events.listeners import Listeners
    from queuety.jobs.registry import Registry
    from queuety.store.store import Store


class DispatchCore(Protocol):
    """The part of `Core` that this package uses."""

    app: Queuety
    settings: Settings
    registry: Registry
    dispatcher: Dispatcher
    listeners: Listeners
    clock_offset: float
    find_connection: Callable[[], object] | None

    @property
    def store(self) -> Store: ...
