"""A whole worker: a supervisor with executor processes."""

from __future__ import annotations

import logging
import signal
from functools import partial

from queuety.app import Queuety
from queuety.worker.inbox import News
from queuety.worker.options import WorkOptions
from queuety.worker.processes import ExecutorProcess
from queuety.worker.supervisor import Supervisor

logger = logging.getLogger("queuety.worker")


def supervisor_for(app: Queuety, app_spec: str, options: WorkOptions) -> Supervisor:
    """`app_spec` tells executors where to import the app from."""
    core = app._core
    least, most = options.min_workers, options.max_workers
    logger.info(
        "Working on %s in %s; processes: %s, concurrency: %d",
        ", ".join(options.queues),
        core.settings.database_url,
        least if least == most else f"{least} to {most}",
        options.concurrency,
    )
    return Supervisor(core, options, partial(ExecutorProcess, core, app_spec, options))


def run_until_signalled(supervisor: Supervisor) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: supervisor.inbox.post(News.STOP))
    # The kernel may pick any thread for a signal, while only the main one runs handlers.
    signal.set_wakeup_fd(supervisor.inbox.clapper.fileno(), warn_on_full_buffer=False)
    try:
        supervisor.run()
    finally:
        signal.set_wakeup_fd(-1)
    logger.info("Stopped")
