"""Waiting for what a worker does."""

from harness.waiting import wait_until

BRISK = {"kill_grace": 0.3, "retry_backoff": 0}
STALE_SOON = {"stale_timeout": 1.5, **BRISK}


def once_it_is(status, app, job):
    """The job's record, when it has reached that status."""
    return wait_until(lambda: (record := app.job(job)).status == status and record)


def error_types(record):
    return [error.type for error in record.errors]


def names(entries):
    return [entry.name for entry in entries]
