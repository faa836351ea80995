"""`queuety flush`."""

from __future__ import annotations

import click

from queuety.cli.flags import log_options
from queuety.cli.output import say
from queuety.cli.progress import progress_bar
from queuety.cli.target import Target, pass_target
from queuety.cli.text import counted
from queuety.worker import logs


@click.command()
@click.option(
    "--queue", metavar="A,B", multiple=True, help="Only these queues, in order.  [default: all]"
)
@log_options
@pass_target
def flush(target: Target, /, queue: tuple[str, ...], log_level: str, log_format: str) -> None:
    """Run every due job in this process, and exit.

    A job that overruns is interrupted, but cannot be killed. For that, use `queuety work --burst`.
    """
    target.require_app_spec()
    app = target.open()
    with progress_bar("Running jobs") as show:
        # Set up here, so that on a terminal the log goes above the bar and not through it.
        logs.configure_logging(log_level, log_format)
        attempts = app.flush(",".join(queue) if queue else None, on_progress=show)
    say(f"Ran {counted(attempts, 'attempt')}.")
