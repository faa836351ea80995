"""A whole worker: a supervisor with executor processes."""

from __future__ import annotations

import gc
import logging
import signal
import sys
from collections.abc import Sequence
from functools import partial
from math import inf
from time import monotonic

from queuety.core import Core
from queuety.worker import logs
from queuety.worker.options import WorkOptions
from queuety.worker.pool.processes import ExecutorProcess
from queuety.worker.supervisor.inbox import Notice
from queuety.worker.supervisor.main_loop import Supervisor

ECHO_WITHIN = 0.1  # a wrapper such as `timeout` passes on a signal that the group has had too
# Jobs wait on the supervisor's threads, and Python lets one keep the others waiting for 5 ms.
SWITCH_THREADS_WITHIN = 0.0001

logger = logging.getLogger("queuety.worker")


def supervisor_for(
    core: Core, app_spec: str, options: WorkOptions, imports: Sequence[str] = ()
) -> Supervisor:
    """`app_spec` tells executors where to import the app from, and `imports` what else to load."""
    core.check_may_spawn()
    logs.enable_our_loggers()
    least, most = options.min_workers, options.max_workers
    logger.info(
        "Working on %s in %s; processes: %s, concurrency: %d",
        ", ".join(options.queues),
        core.settings.database_url,
        least if least == most else f"{least} to {most}",
        options.concurrency,
    )
    return Supervisor(
        core, options, partial(ExecutorProcess, core, app_spec, options, imports=imports)
    )


def run_until_signalled(supervisor: Supervisor, *, restore: bool = False) -> None:
    """Unless the handlers are restored, a late signal cannot spoil the exit status."""
    heard_at: dict[int, float] = {}

    def stop(number: int, _: object) -> None:
        if monotonic() - heard_at.get(number, -inf) > ECHO_WITHIN:
            heard_at[number] = monotonic()
            supervisor.inbox.post(Notice.STOP)

    def hang_up(number: int, frame: object) -> None:
        if not heard_at:  # a closing terminal may send several, and none means "hurry"
            stop(number, frame)

    earlier = {number: signal.signal(number, stop) for number in (signal.SIGTERM, signal.SIGINT)}
    if signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:  # not under nohup, nor the app's own
        earlier[signal.SIGHUP] = signal.signal(signal.SIGHUP, hang_up)
    # The kernel may pick any thread for a signal, while only the main one runs handlers.
    signal.set_wakeup_fd(supervisor.inbox.writer.fileno(), warn_on_full_buffer=False)
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_THREADS_WITHIN)
    if not restore:  # the process is ours, and a full collection would stall it for 50 ms
        gc.freeze()
    try:
        supervisor.run()
    finally:
        sys.setswitchinterval(usual_interval)
        signal.set_wakeup_fd(-1)
        if restore:
            for number, handler in earlier.items():
                signal.signal(number, handler or signal.SIG_DFL)
    logger.info("Stopped")
