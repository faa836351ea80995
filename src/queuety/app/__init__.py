"""The facade. Each file here holds one family of its methods, and they only delegate."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Self, Unpack

from queuety.app.batches import BatchMethods
from queuety.app.bulk import BulkMethods
from queuety.app.dispatch import DispatchMethods
from queuety.app.handlers import HandlerMethods
from queuety.app.management import ManagementMethods
from queuety.app.queries import QueryMethods
from queuety.app.schedules import ScheduleMethods
from queuety.app.workers import WorkerMethods
from queuety.app.workflows import WorkflowMethods
from queuety.batches.extension import Batches
from queuety.config.settings import SettingKeywords, load_settings
from queuety.core import Core
from queuety.errors import ConfigurationError
from queuety.jobs.context import activated_app, fallback, open_apps
from queuety.jobs.handlers import middleware_list
from queuety.schedules.extension import Schedules
from queuety.support.threads import async_twin
from queuety.workflows.extension import Workflows

_EXTENSIONS = (Batches(), Schedules(), Workflows())


class Queuety(
    HandlerMethods,
    DispatchMethods,
    ManagementMethods,
    BulkMethods,
    QueryMethods,
    ScheduleMethods,
    BatchMethods,
    WorkflowMethods,
    WorkerMethods,
):
    """A queue in one database, safe across threads and forks. Constructing it touches nothing."""

    def __init__(
        self,
        url: str | os.PathLike[str] | None = None,
        *,
        middleware: Sequence[object] = (),
        **settings: Unpack[SettingKeywords],
    ) -> None:
        if url is not None:
            if "database_url" in settings:
                raise ConfigurationError("give the URL once: as url or as database_url")
            settings["database_url"] = url
        self._core = Core(
            self, load_settings(settings), middleware_list("the app", middleware), _EXTENSIONS
        )
        if not isinstance(self, UnlistedApp):
            open_apps.append(self)

    @contextmanager
    def activate(self) -> Iterator[Self]:
        """Make this the app that class-level calls use, within the block."""
        token = activated_app.set(self)
        try:
            yield self
        finally:
            activated_app.reset(token)

    def close(self) -> None:
        """Close this app's connections, and stop class-level calls from finding it."""
        with suppress(ValueError):
            open_apps.remove(self)
        self._core.close()

    aclose = async_twin(close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Queuety {self._core.settings.database_url}>"


class UnlistedApp(Queuety):
    """The app behind `QUEUETY_DATABASE_URL` when none is open. It never counts as an open one."""


fallback.open_app = UnlistedApp
