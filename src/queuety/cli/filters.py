"""The flags that choose jobs, which are the keywords of `JobFilter`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import click

from queuety import JobStatus
from queuety.support.typed_times import parse_time_or_age

F = TypeVar("F", bound=Callable[..., object])


def _time(context: click.Context, flag: click.Parameter, text: str | None) -> object:
    try:
        return None if text is None else parse_time_or_age(text)
    except ValueError:
        raise click.BadParameter(
            f"{text!r} is neither a time, like 2030-01-31T09:00, nor an age, like 90m, 2h or 7d"
        ) from None


def _tags(context: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> object:
    tags: dict[str, str] = {}
    for text in given:
        name, _, value = (part.strip() for part in text.partition("="))
        if not (name and value):
            raise click.BadParameter(f"{text!r} is not NAME=VALUE, as in tenant=7")
        if tags.setdefault(name, value) != value:
            raise click.BadParameter(f"{name} is given twice, and a job has one value for it")
    return tags or None


def tag_flag(help: str) -> Callable[[F], F]:
    """`--tag NAME=VALUE`, which may be repeated."""
    return click.option(
        "--tag", "tags", metavar="NAME=VALUE", multiple=True, callback=_tags, help=help
    )


_FLAGS = [
    click.option("--queue", metavar="NAME", help="Only jobs on this queue."),
    click.option(
        "--status",
        type=click.Choice([status.value for status in JobStatus], case_sensitive=False),
        help="Only jobs with this status.",
    ),
    click.option("--handler", metavar="NAME", help="Only jobs of this handler or class."),
    tag_flag("Only jobs with this tag. Repeat it for jobs that have several."),
    click.option("--batch", type=int, metavar="ID", help="Only members of this batch."),
    click.option("--workflow", type=int, metavar="ID", help="Only jobs of this workflow run."),
    click.option("--worker", type=int, metavar="ID", help="Only jobs that this worker holds."),
    click.option("--limit-key", metavar="KEY", help="Only jobs that hold or wait for this limit."),
    click.option("--error", metavar="TYPE", help="Only jobs whose last error has this type."),
    click.option("--message", metavar="TEXT", help="Only jobs with this in their last error."),
    click.option("--search", metavar="TEXT", help="Only jobs with this in their payload."),
    click.option(
        "--since",
        metavar="TIME",
        callback=_time,
        help="Only jobs created since this time (UTC unless it says), or this long ago, as in 2h.",
    ),
    click.option("--until", metavar="TIME", callback=_time, help="Only jobs created before it."),
]


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command
