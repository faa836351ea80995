"""A whole worker: a supervisor with executor processes."""

from __future__ import annotations

import atexit
import logging
import signal
import sys
import threading
from functools import partial
from math import inf
from time import monotonic
from typing import Self

from queuety.app import Queuety
from queuety.errors import ConfigurationError
from queuety.threads import in_thread
from queuety.worker.inbox import News
from queuety.worker.loading import locate
from queuety.worker.options import WorkOptions
from queuety.worker.processes import ExecutorProcess
from queuety.worker.supervisor import Supervisor

ECHO_WITHIN = 0.1  # a wrapper such as `timeout` passes on a signal that the group has had too

logger = logging.getLogger("queuety.worker")


def supervisor_for(app: Queuety, app_spec: str, options: WorkOptions) -> Supervisor:
    """`app_spec` tells executors where to import the app from."""
    core = app._core
    core.check_may_spawn()
    least, most = options.min_workers, options.max_workers
    logger.info(
        "Working on %s in %s; processes: %s, concurrency: %d",
        ", ".join(options.queues),
        core.settings.database_url,
        least if least == most else f"{least} to {most}",
        options.concurrency,
    )
    return Supervisor(core, options, partial(ExecutorProcess, core, app_spec, options))


def run_until_signalled(supervisor: Supervisor, *, restore: bool = False) -> None:
    """Unless the handlers are restored, a late signal cannot spoil the exit status."""
    heard_at: dict[int, float] = {}

    def stop(number: int, _: object) -> None:
        if monotonic() - heard_at.get(number, -inf) > ECHO_WITHIN:
            heard_at[number] = monotonic()
            supervisor.inbox.post(News.STOP)

    earlier = {number: signal.signal(number, stop) for number in (signal.SIGTERM, signal.SIGINT)}
    # The kernel may pick any thread for a signal, while only the main one runs handlers.
    signal.set_wakeup_fd(supervisor.inbox.clapper.fileno(), warn_on_full_buffer=False)
    try:
        supervisor.run()
    finally:
        signal.set_wakeup_fd(-1)
        if restore:
            for number, handler in earlier.items():
                signal.signal(number, handler or signal.SIG_DFL)
    logger.info("Stopped")


class Worker:
    """Its supervisor is a thread of this process. Jobs still run in processes of their own."""

    def __init__(self, app: Queuety, options: WorkOptions) -> None:
        self._app = app
        self._options = options
        self._supervisor: Supervisor | None = None
        self._ended = threading.Event()
        self._error: BaseException | None = None

    @property
    def is_running(self) -> bool:
        return self._supervisor is not None and not self._ended.is_set()

    def run(self) -> None:
        """Work until SIGTERM or Ctrl-C, or with `burst` until nothing is due."""
        if threading.current_thread() is not threading.main_thread():
            raise ConfigurationError("only the main thread can hear signals: use start() here")
        supervisor = self._prepare()
        try:
            run_until_signalled(supervisor, restore=True)
        finally:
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
            self._supervisor.inbox.post(News.STOP)
            self.wait()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the worker has ended. If an error ended it, that is raised."""
        if self._supervisor and not self._ended.wait(timeout):
            return False
        error, self._error = self._error, None
        if error:
            raise error
        return True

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
        if getattr(sys.modules["__main__"], "__package__", None) == "queuety.worker.executor":
            raise ConfigurationError(
                "an executor imports the app's module, so that must not start a worker as it "
                'is imported: put the call under `if __name__ == "__main__":`'
            )
        self._supervisor = supervisor_for(self._app, locate(self._app), self._options)
        self._ended.clear()
        return self._supervisor

    def _supervise(self) -> None:
        assert self._supervisor
        try:
            self._supervisor.run()
        except BaseException as error:
            logger.error("The worker has stopped: %s", error, exc_info=error)
            self._error = error
        finally:
            atexit.unregister(self.stop)
            self._ended.set()
