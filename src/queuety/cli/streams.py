"""`queuety stream` and `queuety workflow stream`."""

from __future__ import annotations

import json
from collections.abc import Iterable

import click
from msgspec.structs import asdict

from queuety import Queuety, StreamItem
from queuety.cli.target import pass_app

_after = click.option(
    "--after", type=int, default=0, metavar="ID", help="Only the items after this one."
)


@click.command("stream")
@click.argument("job_id", metavar="ID", type=int)
@_after
@pass_app
def stream_job(app: Queuety, /, job_id: int, after: int) -> None:
    """Print what a job emits, as JSON Lines, until it ends."""
    _print(app.get_handle(job_id).stream(after))


@click.command("stream")
@click.argument("run_id", metavar="ID", type=int)
@_after
@pass_app
def stream_run(app: Queuety, /, run_id: int, after: int) -> None:
    """Print what a run's steps emit, as JSON Lines, until it ends."""
    _print(app.get_workflow_handle(run_id).stream(after))


def _print(items: Iterable[StreamItem]) -> None:
    for item in items:
        click.echo(json.dumps(asdict(item)))  # in ASCII, so that nothing can steer a terminal
