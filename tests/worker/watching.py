"""Waiting for what a worker does."""

import signal

from harness.waiting import wait_until
from queuety import DatabaseUnavailable

BRISK = {"kill_grace": 0.3, "retry_backoff": 0}
STALE_SOON = {"stale_timeout": 1.5, **BRISK}


def once_it_is(status, app, job):
    """The job's record, when it has reached that status."""
    return wait_until(lambda: (record := app.job(job)).status == status and record)


def error_types(record):
    return [error.type for error in record.errors]


def names(entries):
    return [entry.name for entry in entries]


def freeze_until_recovered(worker, impatient_app):
    def is_recovered():
        worker.signal(signal.SIGSTOP)
        try:
            return impatient_app.recover()
        except DatabaseUnavailable:  # it froze inside a transaction, and has kept its locks
            worker.signal(signal.SIGCONT)

    wait_until(is_recovered)
