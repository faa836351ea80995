"""An executor process."""

from __future__ import annotations

import fcntl
import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from importlib import import_module

import msgspec

from queuety.core import Core
from queuety.worker.executor.executor import Executor
from queuety.worker.executor.pool_calls import track_every_thread_pool
from queuety.worker.logs import configure_logging
from queuety.worker.protocol import Boot

_SUPERVISORS_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


def main(load: Callable[[str, str], Core]) -> None:
    """`load` imports an app, given where it is and the URL of its database."""
    boot = msgspec.json.decode(sys.stdin.buffer.read(), type=Boot)
    _die_with_supervisor(boot.lifeline)
    _keep_from_children([*boot.ends, boot.lifeline])
    _leave_signals_to_supervisor()
    sys.path[:] = boot.path
    track_every_thread_pool()
    _print_promptly()
    core = load(boot.app, boot.settings.database_url.text)
    core.reconfigure(boot.settings)
    core.registry.roots |= boot.roots
    for module in boot.imports:
        import_module(module)
    configure_logging(boot.log_level, boot.log_format)
    _leave_signals_to_supervisor()  # again, in case the app set handlers of its own
    Executor(core, boot.ends, boot.concurrency).run()


def _die_with_supervisor(lifeline: int) -> None:
    """The lifeline is a pipe that closes when the supervisor ends, however it ends."""
    if sys.platform == "linux":  # the kernel does it, so it works while C code holds the GIL
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait, name="queuety-lifeline", daemon=True).start()


def _keep_from_children(descriptors: list[int]) -> None:
    """A job's child process must not write to our pipes, or keep them open after we die."""

    def disown() -> None:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in descriptors:
            os.dup2(nowhere, descriptor, inheritable=False)
        os.close(nowhere)
        descriptors.clear()
        for number in _SUPERVISORS_SIGNALS:
            if signal.getsignal(number) is _ignore:
                signal.signal(number, signal.SIG_DFL)

    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    os.register_at_fork(after_in_child=disown)


def _print_promptly() -> None:
    """What a job prints would otherwise wait in a buffer, and be lost if we are killed."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)


def _leave_signals_to_supervisor() -> None:
    for number in _SUPERVISORS_SIGNALS:
        # SIGHUP stays as it is under nohup, or if the app has a use for it.
        if number != signal.SIGHUP or signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _ignore)


def _ignore(*_: object) -> None:
    """A handler, because SIG_IGN would be inherited by the programs that jobs start."""
