"""Watching an app: its events, its executors, a worker of its own, and a fake for tests."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, TypeVar, overload

from queuety import checks
from queuety.core import Core
from queuety.events import EVENTS, EventName, JobEvent, accepts

if TYPE_CHECKING:
    from queuety.testing import Fake
    from queuety.worker.embedded import Worker

Hook = TypeVar("Hook", bound=Callable[[], object])
Callback = TypeVar("Callback", bound=Callable[[JobEvent], object])


class Observing:
    _core: Core

    @overload
    def on(self, event: EventName) -> Callable[[Callback], Callback]: ...
    @overload
    def on(self, event: EventName, callback: Callable[[JobEvent], object]) -> None: ...
    def on(
        self, event: EventName, callback: Callable[[JobEvent], object] | None = None
    ) -> Callable[[Callback], Callback] | None:
        """Call back when a job is dispatched, started, completed, failed or buried."""
        checks.choice("the event", event, EVENTS)
        if callback is not None:
            self._core.listeners.add(event, callback)
            return None

        def decorate(decorated: Callback) -> Callback:
            self._core.listeners.add(event, decorated)
            return decorated

        return decorate

    def on_startup(self, hook: Hook) -> Hook:
        """Run `hook`, sync or async, in each executor before its first job."""
        self._core.startup_hooks.append(_checked(hook))
        return hook

    def on_shutdown(self, hook: Hook) -> Hook:
        """Run `hook`, sync or async, in each executor after its last job."""
        self._core.shutdown_hooks.append(_checked(hook))
        return hook

    def worker(
        self,
        queue: str | Sequence[str] = "default",
        *,
        workers: int | None = None,
        concurrency: int = 1,
        min_workers: int | None = None,
        max_workers: int | None = None,
        burst: bool = False,
        log_level: str = "info",
        log_format: str = "text",
    ) -> Worker:
        """`queuety work`, as an object to start and stop, or to use in `with` or `async with`."""
        from queuety.worker.embedded import Worker
        from queuety.worker.options import WorkOptions

        options = WorkOptions.parse(
            queue=queue,
            workers=workers,
            concurrency=concurrency,
            min_workers=min_workers,
            max_workers=max_workers,
            burst=burst,
            log_level=log_level,
            log_format=log_format,
        )
        return Worker(self._core.app, options)

    def fake(self) -> AbstractContextManager[Fake]:
        """Within the block, record what is dispatched and write nothing."""
        from queuety.testing.outbox import faking

        return faking(self._core)


def _checked(hook: Hook) -> Hook:
    if not accepts(hook):
        raise checks.refusal("the hook", "a function of no arguments", hook)
    return hook
