"""The command's entry point."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from queuety.errors import QueuetyError
from queuety.worker.loading import load_app
from queuety.worker.logs import configure_logging
from queuety.worker.options import WorkOptions

cli = typer.Typer()


@cli.callback()
def queuety() -> None:
    """A job queue in the database you already have."""


@cli.command()
def work(
    app: Annotated[str, typer.Option(envvar="QUEUETY_APP")],
    database: str | None = None,
    queue: str = "default",
    workers: int | None = None,
    min_workers: int | None = None,
    max_workers: int | None = None,
    concurrency: int = 1,
    once: bool = False,
    burst: bool = False,
    log_level: str = "info",
    log_format: str = "text",
) -> None:
    """Run jobs."""
    from queuety.worker.service import run_until_signalled, supervisor_for

    options = WorkOptions.parse(
        queue=queue,
        workers=workers,
        min_workers=min_workers,
        max_workers=max_workers,
        concurrency=concurrency,
        once=once,
        burst=burst,
        log_level=log_level,
        log_format=log_format,
    )
    sys.path.insert(0, str(Path.cwd()))
    loaded = load_app(app, database)
    configure_logging(options.log_level, options.log_format)
    run_until_signalled(supervisor_for(loaded, app, options))


def main() -> None:
    try:
        cli()
    except QueuetyError as error:
        sys.exit(f"queuety: {error}")
