"""`queuety work --reload`: the worker is a child, replaced whenever the code changes."""

from __future__ import annotations

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from pathlib import Path

from queuety.cli.mistakes import exiting_on_mistakes
from queuety.support.extras import require

LOOK_EVERY_MS = 200

logger = logging.getLogger("queuety.worker")


def run_reloading(serve: Callable[[], None]) -> None:
    watchfiles = require("watchfiles", "reload")
    logging.getLogger("watchfiles").setLevel(logging.WARNING)
    worker = _Worker(serve)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: worker.retire())
    if signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: worker.retired.set())
    looks = watchfiles.watch(
        Path.cwd(),
        watch_filter=watchfiles.PythonFilter(),
        stop_event=worker.retired,
        rust_timeout=LOOK_EVERY_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    try:
        next(looks, None)  # the watch is in place before any code is read, so no change is missed
        worker.start()
        for changes in looks:
            if changes:
                logger.info("Restarting, because %s changed", min(path for _, path in changes))
                worker.stop()
                worker.start()
            elif worker.has_just_ended():
                logger.warning("The worker has stopped; it starts again when a file changes")
    finally:
        worker.stop()


class _Worker:
    def __init__(self, serve: Callable[[], None]) -> None:
        self.retired = threading.Event()
        self._serve = serve
        self._process: BaseProcess | None = None
        self._is_stopping = False

    def start(self) -> None:
        if not self.retired.is_set():
            process = multiprocessing.get_context("spawn").Process(target=_run, args=[self._serve])
            process.start()
            self._process, self._is_stopping = process, False

    def stop(self) -> None:
        if self._process:
            if not self._is_stopping:
                self._ask_to_stop()
            self._process.join()

    def retire(self) -> None:
        """Each signal is passed on, so that a second one hurries the worker as it would alone."""
        self.retired.set()
        self._ask_to_stop()

    def has_just_ended(self) -> bool:
        if self._process is None or self._process.is_alive() or self._is_stopping:
            return False
        self._process = None
        return True

    def _ask_to_stop(self) -> None:
        if self._process:
            self._is_stopping = True
            self._process.terminate()


def _run(serve: Callable[[], None]) -> None:
    os.setpgrp()  # or Ctrl-C would arrive twice: from the terminal, and from the parent
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    with exiting_on_mistakes():
        serve()


def _stop_when_orphaned() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
