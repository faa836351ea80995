"""Which job is running here, and which app a class-level call means."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Protocol

from queuety.errors import ConfigurationError, JobStateError

if TYPE_CHECKING:
    from queuety.app import Queuety
    from queuety.jobs.streams import StreamItem


class CurrentJob(Protocol):
    """What a job can know and say about its own attempt."""

    @property
    def id(self) -> int:
        """The job's id."""

    @property
    def attempt(self) -> int:
        """The number of this attempt, from 1."""

    @property
    def max_attempts(self) -> int:
        """How many attempts the job may have in all."""

    @property
    def queue(self) -> str:
        """The queue that the job is on."""

    @property
    def tags(self) -> dict[str, str | int]:
        """The job's tags, which the jobs that it dispatches inherit."""

    @property
    def app(self) -> Queuety:
        """The app that is running the job."""

    def progress(self, **data: object) -> None:
        """Merge `data` into the job's `progress`."""

    def emit(self, data: object) -> None:
        """Append JSON data to the job's stream, or a step's to its run's. It does not wait."""

    def emitted(self) -> list[StreamItem]:
        """What the job emitted in its earlier attempts, in order."""

    async def aemitted(self) -> list[StreamItem]:
        """`emitted`, without blocking the event loop."""

    def spend(self, units: int) -> None:
        """Add to what this attempt has cost its workflow."""


class _Fallback:
    """The app behind `QUEUETY_DATABASE_URL`, for when none is open."""

    open_app: Callable[[str], Queuety]  # set by `queuety.app`, which lies above this package

    def __init__(self) -> None:
        self._apps: dict[str, Queuety] = {}

    def app(self) -> Queuety:
        url = os.environ.get("QUEUETY_DATABASE_URL", "").strip()
        if not url:
            raise ConfigurationError(
                "no app is open: create one with Queuety(...) first, or set QUEUETY_DATABASE_URL"
            )
        return self._apps.get(url) or self._apps.setdefault(url, self.open_app(url))


running_job: ContextVar[CurrentJob | None] = ContextVar("queuety_job", default=None)
activated_app: ContextVar[Queuety | None] = ContextVar("queuety_app", default=None)
open_apps: list[Queuety] = []
fallback = _Fallback()


def current_job() -> CurrentJob:
    """The job that is running here. Raises `JobStateError` outside one."""
    job = running_job.get()
    if job is None:
        raise JobStateError("current_job() works only inside a running job")
    return job


def current_app() -> Queuety:
    if job := running_job.get():
        return job.app
    if app := activated_app.get():
        return app
    if len(open_apps) == 1:
        return open_apps[0]
    if open_apps:
        raise ConfigurationError(
            f"{len(open_apps)} apps are open, so it is not clear where the job should go: "
            "use app.dispatch(job), or `with app.activate():`"
        )
    return fallback.app()
