"""An app's event listeners, executor hooks, embedded worker, and fake for tests."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from queuety.core import Core
from queuety.events.listeners import EVENTS, EventName, JobEvent, RunEventName
from queuety.jobs.signatures import accepts
from queuety.support import checks
from queuety.support.extras import require_posix

if TYPE_CHECKING:
    from queuety.app.embedded_worker import Worker
    from queuety.events.run_events import RunEvent
    from queuety.testing import Fake

Hook = TypeVar("Hook", bound=Callable[[], object])
Callback = TypeVar("Callback", bound=Callable[[JobEvent], object])
RunCallback = TypeVar("RunCallback", bound="Callable[[RunEvent], object]")


class WorkerMethods:
    _core: Core

    @overload
    def on(self, event: EventName) -> Callable[[Callback], Callback]: ...
    @overload
    def on(self, event: EventName, callback: Callable[[JobEvent], object]) -> None: ...
    @overload
    def on(self, event: RunEventName) -> Callable[[RunCallback], RunCallback]: ...
    @overload
    def on(self, event: RunEventName, callback: Callable[[RunEvent], object]) -> None: ...
    def on(
        self, event: EventName | RunEventName, callback: Callable[[Any], object] | None = None
    ) -> Callable[[Any], Any] | None:
        """Call back on an event of any job, or of any workflow run.

        A job's events are dispatched, started, completed, failed, retrying, buried and cancelled.
        A run's are workflow_completed, workflow_failed and workflow_cancelled.
        """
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
        queue_order: Literal["strict", "turns"] = "strict",
        workers: int | None = None,
        concurrency: int = 1,
        min_workers: int | None = None,
        max_workers: int | None = None,
        burst: bool = False,
        log_level: str = "info",
        log_format: str = "text",
        metrics_port: int | None = None,
        metrics_host: str = "127.0.0.1",
    ) -> Worker:
        """`queuety work`, as an object to start and stop, or to use in `with` or `async with`."""
        require_posix()
        from queuety.app.embedded_worker import Worker
        from queuety.worker.options import WorkOptions

        options = WorkOptions.parse(
            queue=queue,
            queue_order=queue_order,
            workers=workers,
            concurrency=concurrency,
            min_workers=min_workers,
            max_workers=max_workers,
            burst=burst,
            log_level=log_level,
            log_format=log_format,
        )
        if metrics_port is None:
            return Worker(self._core.app, options)
        host = checks.name("metrics_host", metrics_host)
        port = checks.count("metrics_port", metrics_port, least=0)
        return Worker(self._core.app, options, (host, port))

    def fake(self) -> AbstractContextManager[Fake]:
        """Within the block, record what is dispatched and write nothing."""
        from queuety.dispatch.fake.dispatcher import faking

        return faking(self._core)


def _checked(hook: Hook) -> Hook:
    if not accepts(hook, 0):
        raise checks.refusal("the hook", "a function of no arguments", hook)
    return hook
