"""Which job is running here, and which app a class-level call means."""

from __future__ import annotations

import os
from contextvars import ContextVar
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from queuety.errors import ConfigurationError, JobStateError

if TYPE_CHECKING:
    from queuety.app import Queuety


class CurrentJob(Protocol):
    """What a job can know and say about its own attempt."""

    @property
    def id(self) -> int: ...
    @property
    def attempt(self) -> int: ...
    @property
    def max_attempts(self) -> int: ...
    @property
    def queue(self) -> str: ...
    @property
    def app(self) -> Queuety: ...

    def progress(self, **data: object) -> None:
        """Merge `data` into the job's `progress`."""

    def spend(self, units: int) -> None:
        """Add to what this attempt has cost its workflow."""


running_job: ContextVar[CurrentJob | None] = ContextVar("queuety_job", default=None)
activated_app: ContextVar[Queuety | None] = ContextVar("queuety_app", default=None)
open_apps: list[Queuety] = []
_fallback_apps: dict[str, Queuety] = {}


def current_job() -> CurrentJob:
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
    return _app_from_environment()


def _app_from_environment() -> Queuety:
    url = os.environ.get("QUEUETY_DATABASE_URL", "").strip()
    if not url:
        raise ConfigurationError(
            "no app is open: create one with Queuety(...) first, or set QUEUETY_DATABASE_URL"
        )
    if url not in _fallback_apps:
        _fallback_apps.setdefault(url, import_module("queuety.app").UnlistedApp(url))
    return _fallback_apps[url]
