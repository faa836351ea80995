"""`queuety exporter`."""

from __future__ import annotations

import signal
import time
from contextlib import suppress

import click

from queuety import Queuety
from queuety.cli.flags import log_options
from queuety.cli.target import pass_app
from queuety.worker import logs


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    default=9464,
    type=click.IntRange(0, 65535),
    show_default=True,
    help="0 takes any that is free.",
)
@log_options
@pass_app
def exporter(app: Queuety, host: str, port: int, log_level: str, log_format: str) -> None:
    """Serve the database's metrics to Prometheus, and run no jobs."""
    from queuety.worker import prometheus

    logs.configure_logging(log_level, log_format)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), prometheus.serving_database(app._core, host, port):
        while True:
            time.sleep(1)  # short, since a signal that another thread takes does not end it
