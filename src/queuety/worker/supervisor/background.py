"""Doing one thing on another thread, for as long as a `with` block lasts."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def in_background(work: Callable[[], T]) -> Iterator[Future[T]]:
    """Unlike a `ThreadPoolExecutor`'s thread, this one cannot keep the process from exiting."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(
        target=copy_context().run, args=[run], name="queuety-background", daemon=True
    )
    thread.start()
    try:
        yield future
    finally:
        thread.join()
