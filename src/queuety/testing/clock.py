"""Moving an app through time, so that no test has to sleep."""

from __future__ import annotations

import time
from datetime import UTC, datetime
from typing import Self

from queuety import Queuety
from queuety.config.backoff import Duration
from queuety.support import checks


class Clock:
    """The time of one app and its flushes. It keeps ticking, and workers do not see it move.

    Leaving its `with` block puts the time back.
    """

    def __init__(self, app: Queuety) -> None:
        self._core = app._core
        self._first_offset = self._core.clock_offset

    def now(self) -> datetime:
        """The app's time now, in UTC."""
        return datetime.fromtimestamp(time.time() + self._core.clock_offset, UTC)

    def advance(self, duration: Duration) -> None:
        """Move the app's time forward."""
        self._core.clock_offset += checks.duration("the time to advance by", duration)

    def move_to(self, moment: datetime) -> None:
        """Set the app's time to this moment, which needs a time zone."""
        if not isinstance(moment, datetime) or moment.utcoffset() is None:
            raise checks.refusal("the moment", "a datetime with a time zone", moment)
        self._core.clock_offset = moment.timestamp() - time.time()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._core.clock_offset = self._first_offset
