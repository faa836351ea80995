"""Pointing an app at another database for a while."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from queuety import Queuety
from queuety.config.urls import DatabaseUrl
from queuety.testing.clock import Clock


@contextmanager
def scratch_database(app: Queuety, url: str | os.PathLike[str] | None = None) -> Iterator[Queuety]:
    """Within the block the app is active, and uses `url` or else a temporary SQLite file."""
    core, usual = app._core, app._core.settings
    with ExitStack() as stack:
        if url is None:
            url = Path(stack.enter_context(TemporaryDirectory(prefix="queuety-")), "queuety.db")
        scratch = DatabaseUrl.parse("the scratch database", url)
        core.reconfigure(
            replace(usual, database_url=scratch, auto_migrate=True, durability="normal")
        )
        stack.callback(core.reconfigure, usual)
        # Or a test would owe ticks for however long the suite had been running.
        stack.callback(core.schedules.update, dict(core.schedules))
        core.schedules.update({name: one.renewed() for name, one in core.schedules.items()})
        stack.enter_context(Clock(app))
        yield stack.enter_context(app.activate())
