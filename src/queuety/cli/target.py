"""Which app and database a command acts on."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Concatenate, TypeAlias

import click

from queuety import ConfigurationError, Queuety
from queuety.app.loading import load_app
from queuety.config.urls import DatabaseUrl

_Callback: TypeAlias = Callable[..., None]


@dataclass(frozen=True)
class Target:
    app_spec: str | None
    database: str | None

    def load(self) -> Queuety:
        """The app, whose SQLite file will be created on first use, wherever it is."""
        if self.app_spec is not None:
            make_current_folder_importable()
            return load_app(self.app_spec, self.database)
        app = Queuety(self.database)
        click.get_current_context().call_on_close(app.close)
        return app

    def open(self, *, writes: bool = False) -> Queuety:
        """The app, unless its SQLite file is missing and may be the result of a slip."""
        app = self.load()
        url = app._core.settings.database_url
        if url.kind == "sqlite" and not self._may_create(writes) and not url.path.exists():
            raise ConfigurationError(
                f"there is no database at {url.path}: check --app or --database, "
                "or create it with `queuety migrate`"
            )
        return app

    def require_app_spec(self) -> str:
        if self.app_spec is None:
            raise click.UsageError(
                "this command needs your code: give --app MODULE[:ATTR], or set QUEUETY_APP"
            )
        return self.app_spec

    def _may_create(self, writes: bool) -> bool:
        in_environment = bool(os.environ.get("QUEUETY_DATABASE_URL", "").strip())
        return self.database is None and (self.app_spec is not None or (writes and in_environment))


def make_current_folder_importable() -> None:
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))


def pass_target(command: Callable[Concatenate[Target, ...], None]) -> _Callback:
    """Add `--app` and `--database`, and pass them as the first argument."""

    @click.option(
        "--app",
        "app_spec",
        metavar="MODULE[:ATTR]",
        help="Where your Queuety app is.  [default: $QUEUETY_APP]",
    )
    @click.option(
        "--database",
        metavar="URL",
        help="A database URL or SQLite path, in place of the app's or $QUEUETY_DATABASE_URL.",
    )
    @wraps(command)
    def callback(app_spec: str | None, database: str | None, **options: object) -> None:
        if app_spec is None:
            preset = click.get_current_context().obj
            app_spec = preset or os.environ.get("QUEUETY_APP", "").strip() or None
        if database is not None:
            DatabaseUrl.parse("--database", database)
        command(Target(app_spec, database), **options)

    return callback


def pass_app(command: Callable[Concatenate[Queuety, ...], None]) -> _Callback:
    """`pass_target`, for a command that wants the app as `Target.open()` gives it."""

    @pass_target
    @wraps(command)
    def callback(target: Target, /, **options: object) -> None:
        command(target.open(), **options)

    return callback
