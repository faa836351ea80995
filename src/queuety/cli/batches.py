"""`queuety batch`."""

from __future__ import annotations

import click

from queuety import BatchNotFound, BatchRecord, Queuety
from queuety.cli.output import format_option, say, show_record, show_rows
from queuety.cli.target import pass_app
from queuety.cli.text import counted

_COLUMNS = ("id", "name", "status", "progress", "total", "pending", "failed", "created_at")
_batch_id = click.argument("batch_id", metavar="ID", type=int)


@click.group()
def batch() -> None:
    """Inspect and cancel tracked batches."""


@batch.command("list")
@click.option("--limit", type=int, default=50, show_default=True, help="How many to show.")
@click.option("--before", type=int, metavar="ID", help="Only those older than this one.")
@format_option
@pass_app
def list_batches(app: Queuety, /, limit: int, before: int | None, output_format: str) -> None:
    """List batches, newest first."""
    show_rows(app.batches(limit, before=before), _COLUMNS, output_format, empty="No batches.")


@batch.command()
@_batch_id
@format_option
@pass_app
def status(app: Queuety, /, batch_id: int, output_format: str) -> None:
    """Show how far a batch has got."""
    show_record(_find(app, batch_id), output_format)


@batch.command()
@_batch_id
@pass_app
def cancel(app: Queuety, /, batch_id: int) -> None:
    """Cancel a batch's unfinished jobs, stopping those that run."""
    app.cancel_batch(batch_id)
    record = _find(app, batch_id)
    if record.status != "cancelled":
        raise click.ClickException(
            f"batch {batch_id} has {record.status}: it is too late to cancel"
        )
    stopping = f" Still stopping: {counted(record.pending, 'job')}." if record.pending else ""
    say(f"Batch {batch_id} is cancelled.{stopping}")


def _find(app: Queuety, batch_id: int) -> BatchRecord:
    if record := app.find_batch(batch_id):
        return record
    raise BatchNotFound(f"there is no batch {batch_id}")
