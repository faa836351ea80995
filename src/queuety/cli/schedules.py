"""`queuety schedule`."""

from __future__ import annotations

from typing import Any

import click

from queuety import PayloadError, Queuety
from queuety.cli.json_lines import parse_payload
from queuety.cli.output import format_option, say, show_rows
from queuety.cli.target import Target, pass_app, pass_target

_COLUMNS = ("name", "handler", "cron", "every", "timezone", "overlap", "in_code", "active")
_STATE = ("paused", "next_run_at", "last_run_at")


@click.group()
def schedule() -> None:
    """List, add, remove, run, pause and resume schedules."""


@schedule.command("list")
@format_option
@pass_app
def list_schedules(app: Queuety, /, output_format: str) -> None:
    """List schedules. One in code is active while a running worker declares it."""
    show_rows(app.schedules(), (*_COLUMNS, *_STATE), output_format, empty="No schedules.")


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
@click.option(
    "--expires-after", type=float, metavar="SECONDS", help="Start no job that has waited this long."
)
@pass_target
def add(target: Target, /, name: str, handler: str, payload: str, **options: Any) -> None:
    """Store a schedule for any worker to fire, in place of one added under that NAME.

    HANDLER is a handler's name, or a job's, as module.function or module.Class.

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
    say(f"Added {name}. {_outlook(app, name)}")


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
        say(f"Nothing was added: job {job.id} is its twin.")
    else:
        say(f"Dispatched job {job.id}.")


@schedule.command()
@click.argument("name")
@pass_app
def pause(app: Queuety, /, name: str) -> None:
    """Stop a schedule from firing until it is resumed, through restarts and deploys."""
    app.pause_schedule(name)
    say(f"Paused {name}.")


@schedule.command()
@click.argument("name")
@pass_app
def resume(app: Queuety, /, name: str) -> None:
    """Let a paused schedule fire again, from its next tick. Missed ticks are dropped."""
    app.resume_schedule(name)
    say(f"Resumed {name}. {_outlook(app, name)}")


def _outlook(app: Queuety, name: str) -> str:
    record = next((one for one in app.schedules() if one.name == name), None)
    if record and record.next_run_at:
        return f"Its next run is at {record.next_run_at:%Y-%m-%d %H:%M:%S %Z}."
    return "It is paused." if record and record.paused else "No running worker declares it."
