"""Raising an exception in a job, from another thread."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from traceback import walk_stack
from typing import TYPE_CHECKING, Any, TypeAlias

from queuety.core import Core
from queuety.worker.executor.attempt import Attempt

if TYPE_CHECKING:
    from asyncio import Task

Interrupt: TypeAlias = Callable[[Attempt], bool]  # false if it must be tried again


class _Withdrawn(BaseException):
    pass


class ThreadInterrupt:
    """Reaches the thread when it next runs Python code, and so not inside a blocking call."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def __call__(self, attempt: Attempt) -> bool:
        return self.raise_in_thread(type(attempt.stop_error()))

    def withdraw(self) -> None:
        """Called in the thread itself. Replaces any pending exception with one that it catches.

        Clearing it would leave Python 3.11 expecting one for ever, which hangs traced code.
        """
        with suppress(_Withdrawn):
            self._set_pending(_Withdrawn)

    def raise_in_thread(self, error: type[BaseException]) -> bool:
        if _is_in_importlib(self._thread):
            return False
        self._set_pending(error)
        return True

    def _set_pending(self, error: type[BaseException]) -> None:
        import ctypes

        thread = ctypes.c_ulong(self._thread)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(error))


class _SignalInterrupt:
    """Breaks blocking calls too, but only in the main thread."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()
        self._target: Attempt | None = None

    def __call__(self, attempt: Attempt) -> bool:
        if _is_in_importlib(self._thread):
            return False
        self._target = attempt
        signal.pthread_kill(self._thread, signal.SIGUSR2)
        return True

    def on_signal(self, *_: object) -> None:
        attempt, self._target = self._target, None
        if attempt and not attempt.has_ended:
            raise attempt.stop_error()


def disarm(attempt: Attempt, interrupt: Interrupt) -> None:
    """End the attempt. A late interrupt must not land in the code that reports its outcome."""
    attempt.end()
    if attempt.stop and isinstance(interrupt, ThreadInterrupt):
        interrupt.withdraw()


def cancel_task(task: Task[Any], attempt: Attempt) -> bool:
    task.get_loop().call_soon_threadsafe(task.cancel)
    return True


@contextmanager
def interrupt_for_this_thread() -> Iterator[Interrupt]:
    if threading.current_thread() is not threading.main_thread():
        yield ThreadInterrupt()
        return
    interrupt = _SignalInterrupt()
    earlier = signal.signal(signal.SIGUSR2, interrupt.on_signal)
    try:
        yield interrupt
    finally:
        signal.signal(signal.SIGUSR2, earlier or signal.SIG_DFL)


def _is_in_importlib(thread: int) -> bool:
    """An exception there can leave the import lock held, and every other thread stuck on it.

    One while the store is first imported would leave its tables half declared, for every later job.
    """
    frame = sys._current_frames().get(thread)
    if frame is not None and frame.f_code.co_filename == "<frozen importlib._bootstrap>":
        return True
    stack = (each for each, _ in walk_stack(frame)) if frame else ()
    return any(each.f_code is Core._open_store.__code__ for each in stack)
