"""Flags that several commands share."""

from __future__ import annotations

from collections.abc import Callable

import click

from queuety.worker import logs


def log_options(command: Callable[..., None]) -> Callable[..., None]:
    level = click.option(
        "--log-level",
        type=click.Choice(logs.LEVELS, case_sensitive=False),
        default="info",
        show_default=True,
        help="The least serious messages to log.",
    )
    log_format = click.option(
        "--log-format",
        type=click.Choice(logs.FORMATS, case_sensitive=False),
        default="text",
        show_default=True,
        help="Plain lines, or one JSON object to a line.",
    )
    return level(log_format(command))
