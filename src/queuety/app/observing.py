"""Hearing what an app and its executors do."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from queuety.core import Core
from queuety.events import JobEvent

Hook = TypeVar("Hook", bound=Callable[[], object])


class Observing:
    _core: Core

    def on(self, event: str, callback: Callable[[JobEvent], object]) -> None:
        """Call back when a job is dispatched, started, completed, failed or buried."""
        self._core.listeners.add(event, callback)

    def on_startup(self, hook: Hook) -> Hook:
        """Run `hook`, sync or async, in each executor before its first job."""
        self._core.startup_hooks.append(hook)
        return hook

    def on_shutdown(self, hook: Hook) -> Hook:
        """Run `hook`, sync or async, in each executor after its last job."""
        self._core.shutdown_hooks.append(hook)
        return hook
