"""Deferring a job when an outage prevents a read that it needs before it starts."""

from collections.abc import Iterator
from contextlib import contextmanager

from queuety.errors import DatabaseUnavailable, Defer

PAUSE_SECONDS = 1


@contextmanager
def deferred_by_outage() -> Iterator[None]:
    """An outage is no failure of a job that has not begun, so it spends no attempt."""
    try:
        yield
    except DatabaseUnavailable as error:
        raise Defer(PAUSE_SECONDS) from error
