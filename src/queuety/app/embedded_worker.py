"""A worker that a Python program starts and stops."""

from __future__ import annotations

import atexit
import logging
import sys
import threading
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Self

from queuety.app import Queuety
from queuety.app.loading import locate
from queuety.errors import ConfigurationError
from queuety.jobs.handlers import NamedHandler
from queuety.jobs.job import job_classes
from queuety.jobs.names import module_name
from queuety.support.threads import async_twin, in_thread
from queuety.worker.options import WorkOptions
from queuety.worker.pool.processes import EXECUTOR_MODULE
from queuety.worker.service import run_until_signalled, supervisor_for
from queuety.worker.supervisor.inbox import Notice
from queuety.worker.supervisor.main_loop import Supervisor

logger = logging.getLogger("queuety.worker")


class Worker:
    """Its supervisor is a thread of this process. Jobs still run in processes of their own."""

    def __init__(
        self, app: Queuety, options: WorkOptions, metrics_address: tuple[str, int] | None = None
    ) -> None:
        self._app = app
        self._options = options
        self._metrics_address = metrics_address
        self._endpoints = ExitStack()
        self._supervisor: Supervisor | None = None
        self._ended = threading.Event()
        self._error: BaseException | None = None

    @property
    def is_running(self) -> bool:
        """Whether it has been started, and has not ended yet."""
        return self._supervisor is not None and not self._ended.is_set()

    def run(self) -> None:
        """Work until SIGTERM or Ctrl-C, or with `burst` until nothing is due."""
        if threading.current_thread() is not threading.main_thread():
            raise ConfigurationError("only the main thread can hear signals: use start() here")
        supervisor = self._prepare()
        try:
            run_until_signalled(supervisor, restore=True)
        finally:
            self._endpoints.close()
            self._ended.set()

    def start(self) -> Self:
        """Work in the background. Returns once an executor has run its start-up hooks."""
        supervisor = self._prepare()
        threading.Thread(target=self._supervise, name="queuety-worker", daemon=True).start()
        atexit.register(self.stop)
        while not supervisor.has_ready_executor and not self.wait(0.01):
            pass
        return self

    def stop(self) -> None:
        """As SIGTERM: claim nothing more, and give running jobs `shutdown_grace`."""
        if self._supervisor:
            self._supervisor.inbox.post(Notice.STOP)
            self.wait()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the worker has ended. If an error ended it, that is raised."""
        if self._supervisor and not self._ended.wait(timeout):
            return False
        error, self._error = self._error, None
        if error:
            raise error
        return True

    astart = async_twin(start)
    astop = async_twin(stop)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    async def __aenter__(self) -> Self:
        return await in_thread(self.start)

    async def __aexit__(self, *_: object) -> None:
        await in_thread(self.stop)

    def _prepare(self) -> Supervisor:
        if self.is_running:
            raise ConfigurationError("this worker is running already")
        if module_name("__main__") == EXECUTOR_MODULE:
            raise ConfigurationError(
                "an executor imports the app's module, so that must not start a worker as it "
                'is imported: put the call under `if __name__ == "__main__":`'
            )
        app = self._app
        app._core.registry.roots |= _packages_of_job_classes()
        supervisor = supervisor_for(
            app._core, locate(app), self._options, _modules_of_functions(app)
        )
        if self._metrics_address:
            self._serve_endpoints(supervisor, *self._metrics_address)
        self._supervisor = supervisor
        self._ended.clear()
        return supervisor

    def _serve_endpoints(self, supervisor: Supervisor, host: str, port: int) -> None:
        try:
            from queuety.worker.prometheus import serving_worker

            self._endpoints.enter_context(serving_worker(self._app._core, supervisor, host, port))
        except BaseException:
            supervisor.inbox.close()
            raise

    def _supervise(self) -> None:
        assert self._supervisor
        try:
            self._supervisor.run()
        except BaseException as error:
            logger.error("The worker has stopped: %s", error, exc_info=error)
            self._error = error
        finally:
            atexit.unregister(self.stop)
            self._endpoints.close()
            self._ended.set()


# With no --app to lead them to the project's code, executors go by what this process has loaded.


def _packages_of_job_classes() -> set[str]:
    return {name.partition(".")[0] for name in _modules_of(job_classes())}


def _modules_of_functions(app: Queuety) -> list[str]:
    core = app._core
    known = core.registry._by_name.values()
    handlers = (one.target for one in known if isinstance(one, NamedHandler))
    callbacks = (callback for some in core.listeners.by_event.values() for callback in some)
    return _modules_of([*handlers, *callbacks, *core.startup_hooks, *core.shutdown_hooks])


def _modules_of(things: Iterable[object]) -> list[str]:
    """Those that another process could import, for what is defined at their top level."""
    homes = (
        getattr(thing, "__module__", None)
        for thing in things
        if "<locals>" not in getattr(thing, "__qualname__", "")
    )
    names = {
        module_name(home)
        for home in homes
        if home and getattr(sys.modules.get(home), "__file__", None)
    }
    return sorted(names)
