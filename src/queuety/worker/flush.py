"""Running jobs in the caller's own thread, by the same supervisor and executor as a worker."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from typing import TYPE_CHECKING

from queuety.worker.executor.executor import Executor
from queuety.worker.options import WorkOptions, parse_queues
from queuety.worker.pool.pending_writes import Finished, attempts_run
from queuety.worker.protocol import Ends
from queuety.worker.supervisor.inbox import Notice
from queuety.worker.supervisor.main_loop import Supervisor

if TYPE_CHECKING:
    from queuety.core import Core


class _ThisProcess:
    """Its jobs can be interrupted, but never killed."""

    def megabytes(self) -> float:
        return 0

    def has_children(self) -> bool:
        return False

    def kill_children(self) -> None:
        return None

    def kill(self) -> None:
        return None

    def reap(self) -> str:
        return "left the flush"


def flush(core: Core, queues: str, on_progress: Callable[[int], object] | None) -> int:
    wanted: SimpleQueue[Ends | None] = SimpleQueue()
    total = 0

    def host(ends: Ends) -> _ThisProcess:
        wanted.put(ends)
        return _ThisProcess()

    def count(finished: Finished) -> None:
        nonlocal total
        total += attempts_run(finished)
        if on_progress:
            on_progress(total)

    options = WorkOptions(parse_queues(queues), burst=True, in_process=True)
    supervisor = Supervisor(core, options, host)
    supervisor.observers.append(count)
    with _stopping_on_ctrl_c(supervisor), ThreadPoolExecutor(1, "queuety-flush") as thread:
        supervising = thread.submit(supervisor.run)
        supervising.add_done_callback(lambda _: wanted.put(None))
        while ends := wanted.get():
            _execute(core, ends, supervisor)
        supervising.result()
    return total


def _execute(core: Core, ends: Ends, supervisor: Supervisor) -> None:
    try:
        Executor(core, ends, concurrency=1).run()
    except BrokenPipeError:
        pass  # the supervisor has failed, and its error is the one to raise
    except BaseException:
        _stop_at_once(supervisor)
        raise
    finally:
        os.close(ends.reports)
        os.close(ends.tickets)


def _stop_at_once(supervisor: Supervisor) -> None:
    supervisor.inbox.post(Notice.STOP)
    supervisor.inbox.post(Notice.STOP)  # as a second signal does, this skips the grace


@contextmanager
def _stopping_on_ctrl_c(supervisor: Supervisor) -> Iterator[None]:
    """The running job is handed back before KeyboardInterrupt reaches the caller."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    presses = []

    def stop(*_: object) -> None:
        presses.append(True)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        _stop_at_once(supervisor)

    signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if presses:
        raise KeyboardInterrupt
