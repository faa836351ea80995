"""`queuety schedule`."""

from __future__ import annotations

from typing import Any

import click

from queuety import PayloadError, Queuety
from queuety.cli.json_lines import parse_payload
from queuety.cli.output import format_option, say, show_rows
from queuety.cli.target import Target, pass_app, pass_target

_COLUMNS = ("name", "handler", "cron", "every", "timezone", "overlap", "in_code", "active")
_TIMES = ("next_run_at", "last_run_at")


@click.group()
def schedule() -> None:
    """List, add, remove and run schedules."""


@schedule.command("list")
@format_option
@pass_app
def list_schedules(app: Queuety, /, output_format: str) -> None:
    """List schedules. One in code is active while a running worker declares it."""
    show_rows(app.schedules(), (*_COLUMNS, *_TIMES), output_format, empty="No schedules.")


@schedule.command()
@click.argument("name")
@click.argument("handler")
@click.option("--cron", metavar="EXPRESSION", help="Such as '30 2 * * *'.")
@click.option("--every", type=float, metavar="SECONDS", help="An interval, in place of --cron.")
@click.option("--timezone", default="UTC", show_default=True, help="The zone of --cron.")
@click.option(
    "--overlap",
    type=click.Choice(["allow", "skip", "buffer"], case_sensitive=False),
    default="allow",
    show_default=True,
    help="What a tick does while the last job is unfinished.",
)
@click.option("--payload", default="{}", metavar="JSON", help="A JSON object.  [default: {}]")
@click.option("--queue", metavar="NAME", help="In place of the handler's own queue.")
@click.option("--priority", metavar="LEVEL", help="low, normal, high or urgent; or 0 to 3.")
@pass_target
def add(target: Target, /, name: str, handler: str, payload: str, **options: Any) -> None:
    """Store a schedule for any worker to fire, in place of one added under that NAME.

    HANDLER is a handler's name, or a job class as module.Class.

    \b
      queuety schedule add nightly cleanup --cron '30 2 * * *' --timezone Europe/Warsaw
    """
    try:
        parsed = parse_payload(payload)
    except PayloadError as error:
        raise click.UsageError(f"--payload: {error}") from None
    if options["priority"] in ("0", "1", "2", "3"):
        options["priority"] = int(options["priority"])
    app = target.open(writes=True)
    app.add_schedule(name, handler, parsed, **options)
    for added in app.schedules():
        if added.name == name:
            say(f"Added {name}. Its next run is at {added.next_run_at:%Y-%m-%d %H:%M:%S %Z}.")


@schedule.command()
@click.argument("name")
@pass_app
def remove(app: Queuety, /, name: str) -> None:
    """Delete a schedule that was added, or that no worker declares any longer."""
    app.remove_schedule(name)
    say(f"Removed {name}.")


@schedule.command()
@click.argument("name")
@pass_app
def run(app: Queuety, /, name: str) -> None:
    """Dispatch a schedule's job now. Its ticks stay as they are."""
    job = app.run_schedule(name)
    if job.duplicate:
        say(f"Nothing was dispatched: the job is unique, and job {job.id} is its twin.")
    else:
        say(f"Dispatched job {job.id}.")
