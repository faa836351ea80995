"""The facade. Each file here holds one family of its methods, and they only delegate."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Self

from queuety.app.defining import Defining
from queuety.app.dispatching import Dispatching
from queuety.app.managing import Managing
from queuety.app.observing import Observing
from queuety.app.orchestrating import Orchestrating
from queuety.app.reporting import Reporting
from queuety.context import activated_app, open_apps
from queuety.core import Core
from queuety.errors import ConfigurationError
from queuety.jobs.handlers import middleware_list
from queuety.settings import load_settings


class Queuety(Defining, Dispatching, Managing, Reporting, Orchestrating, Observing):
    """A queue in one database, safe across threads and forks. Constructing it touches nothing."""

    def __init__(
        self,
        url: str | os.PathLike[str] | None = None,
        *,
        middleware: Sequence[object] = (),
        **settings: Any,
    ) -> None:
        if url is not None:
            if "database_url" in settings:
                raise ConfigurationError("give the URL once: as url or as database_url")
            settings["database_url"] = url
        self._core = Core(self, load_settings(settings), middleware_list("the app", middleware))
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
        with suppress(ValueError):
            open_apps.remove(self)
        self._core.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Queuety {self._core.settings.database_url}>"


class UnlistedApp(Queuety):
    """The app behind `QUEUETY_DATABASE_URL` when none is open. It never counts as an open one."""
