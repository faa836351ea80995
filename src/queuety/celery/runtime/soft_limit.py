"""Raising `SoftTimeLimitExceeded` in a task. The job is not being stopped, and may complete."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from queuety.celery.exceptions import SoftTimeLimitExceeded
from queuety.worker.executor.interrupts import ThreadInterrupt

TRY_AGAIN_AFTER = 0.01


@contextmanager
def soft_limit(seconds: float) -> Iterator[None]:
    """Only in the main thread does it break into a blocking call."""
    thread, interrupt = threading.current_thread(), ThreadInterrupt()
    is_main = thread is threading.main_thread()
    done, lock = threading.Event(), threading.Lock()

    def on_signal(*_: object) -> None:
        if not done.is_set():
            raise SoftTimeLimitExceeded

    def watch() -> None:
        pause = seconds
        while not done.wait(pause):
            with lock:
                if done.is_set():
                    return
                if is_main and thread.ident:
                    signal.pthread_kill(thread.ident, signal.SIGUSR1)
                    return
                if interrupt.raise_in_thread(SoftTimeLimitExceeded):
                    return
            pause = TRY_AGAIN_AFTER

    with ExitStack() as stack:
        if is_main:
            earlier = signal.signal(signal.SIGUSR1, on_signal)
            stack.callback(signal.signal, signal.SIGUSR1, earlier or signal.SIG_DFL)
        threading.Thread(target=watch, name="queuety-soft-limit", daemon=True).start()
        try:
            yield
        finally:
            with lock:
                done.set()
